package dev.hiptrace.replay;

import static dev.hiptrace.replay.Recording.MIB;
import static dev.hiptrace.replay.Recording.MS;
import static dev.hiptrace.replay.Recording.START_NS;
import static dev.hiptrace.replay.Recording.US;

import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.Direction;
import dev.hiptrace.trace.JvmPause;
import dev.hiptrace.trace.encoding.DefinitionKind;
import dev.hiptrace.trace.encoding.Field;
import dev.hiptrace.trace.encoding.Flag;
import dev.hiptrace.trace.encoding.Layout;
import dev.hiptrace.trace.encoding.RecordKind;
import dev.hiptrace.trace.encoding.StatusWord;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Traces that every output format must survive. */
public final class Awkward {
  public static final List<String> NAMES =
      List.of(
          "</script><img src=x onerror=\"document.title='run'\"><!--",
          "=cmd|' /C calc'!A0",
          "two\nlines; \"quoted\", \033[31mred",
          "'); DROP TABLE ops; -- /*{{page.js}}*/ $1 \\",
          "行列の転置 مصفوفة 🚀");

  /** In each of the two processes of {@link #recordJob}. */
  public static final long KERNEL_NS = 15 * MS;

  public static final long COPY_NS = MIB / 10;

  private Awkward() {}

  /** Two simulated processes with one pid and a loss, in which everything has the names above. */
  public static void recordJob(Path folder) throws IOException {
    for (String host : List.of("a", "../b")) {
      try (Recording app = new Recording(folder.resolve("jvm" + host.length()), 1).simulated()) {
        app.trace.properties(DefinitionKind.PROCESS, "host", host);
        long buffer = app.malloc(MIB);
        app.copy(Direction.HOST_TO_DEVICE, MIB, Flag.PINNED, true);
        for (int i = 0; i < NAMES.size(); i++) {
          String name = NAMES.get(i);
          long beginNs = app.now();
          app.thread(i + 1, name).stream(i)
              .inRanges(name)
              .at("app.Main.main:3", "app.Model.step:" + (10 + i));
          app.launch(name, (i + 1) * MS);
          app.mark(name);
          app.pass(US);
          app.range(name, beginNs);
          // Overlaps the first without nesting, as start and stop allow.
          app.pass(US);
          app.range("overlap", beginNs + US);
          app.trace.define(DefinitionKind.NOTICE, 0, 0, name);
        }
        app.jvmPause(JvmPause.Cause.GC, MS);
        app.at("app." + NAMES.getFirst() + ".run:1")
            .call("hipSetDevice other", US, call -> call[Field.CALL_RESULT] = 101);
        app.free(buffer);
        app.trace.status(StatusWord.LOST_BUFFER_FULL, 7);
      }
    }
  }

  /** Records of every kind whose fields are each absent, extreme or random. */
  public static void recordNonsense(Path folder, long seed) throws IOException {
    Random random = new Random(seed);
    long[] values = {
      0, 0, 0, 1, 1, 2, 3, -1, 5, 7, 9, START_NS, START_NS + MS, Long.MAX_VALUE, Long.MIN_VALUE
    };
    try (Recording app = new Recording(folder)) {
      List<Long> signatures =
          Stream.of(ApiCall.Category.values())
              .map(
                  category ->
                      app.trace.signature(
                          "f" + category + " " + category + " handle:h size:n text:t f32:x"))
              .toList();
      for (int i = 0; i < 3000; i++) {
        long[] fields =
            random
                .ints(Layout.MAX_FIELDS, 0, values.length)
                .mapToLong(index -> values[index])
                .toArray();
        if (random.nextBoolean()) {
          app.trace.call(signatures.get(random.nextInt(signatures.size())), fields);
        } else {
          // An unusable record would count as damage, which turns several analyses off.
          fields[Field.OP_KIND] = random.nextInt(3);
          app.trace.add(RecordKind.values()[random.nextInt(RecordKind.values().length)], fields);
        }
      }
      app.pass(seed % 2 == 0 ? 10 * MS : -START_NS);
    }
  }
}
