package dev.hiptrace.replay;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.hiptrace.trace.StoredTrace;
import java.io.IOException;
import java.io.StringWriter;
import java.io.Writer;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The rings and the status file have no checksums, so any number can reach any command. */
class DamagedTraceTest {
  private static final List<String> COMMANDS =
      List.of(
          "summary",
          "findings",
          "replay",
          "replay --format jsonl",
          "report --output OUT.html",
          "export --format perfetto --output OUT.pftrace",
          "export --format csv --output OUT",
          "export --format sqlite --output OUT.db",
          "export --format collapsed --output OUT.txt");

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"rings, 60", "status, 20", "definitions, 10", StoredTrace.QUEUE + ", 5"})
  @Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void everyCommandGivesWhatItCanOrOneClearError(String file, int rounds) throws IOException {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    Random random = new Random(1);
    for (int round = 0; round < rounds * Integer.getInteger("damage.rounds", 1); round++) {
      Path trace = StoredTrace.unpack(1, folder.resolve("trace"));
      String done = StoredTrace.damage(trace.resolve(file), random);
      for (String command : COMMANDS) {
        String[] arguments =
            Stream.concat(
                    Stream.of(command.split(" "))
                        .map(word -> word.replace("OUT", folder.resolve("out").toString())),
                    Stream.of(trace.toString()))
                .toArray(String[]::new);
        StringWriter messages = new StringWriter();
        long before = threads.getTotalThreadAllocatedBytes();
        int exitCode = Main.run(Writer.nullWriter(), messages, arguments);

        String what = command + ", " + done + ": " + messages;
        assertThat(threads.getTotalThreadAllocatedBytes() - before).as(what).isLessThan(200L << 20);
        assertThat(exitCode).as(what).isIn(0, 3);
        assertThat(messages.toString()).as(what).doesNotContain("Exception", "\tat ");
        if (exitCode != 0) {
          assertThat(messages.toString().lines()).as(what).hasSize(1);
        }
      }
    }
  }
}
