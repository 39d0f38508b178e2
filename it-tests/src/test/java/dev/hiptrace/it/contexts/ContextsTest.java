package dev.hiptrace.it.contexts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.it.harness.App;
import dev.hiptrace.it.harness.Build;
import dev.hiptrace.it.harness.Recorded;
import dev.hiptrace.trace.ContextSpan;
import dev.hiptrace.trace.Mark;
import dev.hiptrace.trace.ThreadRecord;
import dev.hiptrace.trace.Trace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ContextsTest {
  @TempDir Path folder;

  /** See {@link Expect}. */
  static void assertMarksAreAsExpected(Recorded run) {
    List<Mark> marks = run.all(Mark.class);
    assertThat(marks).isNotEmpty().hasSize(Integer.parseInt(run.output().stdout().strip()));
    assertThat(marks.stream().filter(mark -> !mark.name().endsWith(": " + tagsOf(mark))))
        .extracting(mark -> mark.name() + ", but has " + tagsOf(mark))
        .isEmpty();
  }

  private static String tagsOf(ThreadRecord record) {
    return record.context()
        + (record.hasOwnExternalId() ? " " + record.externalId().getAsLong() : "");
  }

  private static List<ContextSpan> spans(Recorded run, String key, String value) {
    return run.all(ContextSpan.class).stream()
        .filter(span -> value.equals(span.context().get(key)))
        .toList();
  }

  @ParameterizedTest
  @ValueSource(ints = {8, 11, 17, 21, 25})
  void contextsTagRecordsAndFollowTasks(int release) {
    Recorded run =
        App.of(folder, Tagged.class)
            .jdk(release)
            .options("samples=off")
            .flags("-Xverify:all", "-Djni.library=" + Build.library("portable", "portable"))
            .trace();

    assertThat(run.output().stderr().lines()).hasSize(1);
    assertThat(run.losses()).isEmpty();
    assertMarksAreAsExpected(run);
    for (List<? extends ThreadRecord> records :
        List.of(run.kernels(), run.calls("hipModuleLaunchKernel"), run.ownRanges())) {
      assertThat(records)
          .filteredOn(ThreadRecord::hasOwnExternalId)
          .hasSize(Tagged.REQUESTS)
          .allMatch(
              record ->
                  record.context().equals(Map.of("launch", "" + record.externalId().getAsLong())));
    }
    assertThat(run.notices())
        .containsExactly(
            "contexts left out because too many, or too much text, were open on their thread: 3",
            "keys or values of contexts cut to their first 256 characters: 1");
    assertSpansTimeTheRequestsThatWereUsed(run);
  }

  private static void assertSpansTimeTheRequestsThatWereUsed(Recorded run) {
    assertThat(spans(run, "launch", "17")).hasSize(1);
    assertThat(spans(run, "request", "no GPU")).isEmpty();
    List<ContextSpan> late = spans(run, "request", "late");
    assertThat(late)
        .extracting(span -> span.thread().orElseThrow() + " " + span.handedOver())
        .containsExactly("pooled true", "main false");
    ContextSpan task = late.getFirst();
    ContextSpan submitter = late.getLast();
    assertThat(submitter.endNs() - submitter.beginNs())
        .isGreaterThanOrEqualTo(Tagged.HOST_MS * 1_000_000L);
    assertThat(submitter.endNs()).isLessThan(task.beginNs());
    assertThat(run.calls("hipModuleLaunchKernel"))
        .filteredOn(call -> call.context().equals(Map.of("request", "late")))
        .singleElement()
        .matches(call -> task.beginNs() < call.endNs() && call.endNs() <= task.endNs());
  }

  @Test
  void propagateOffLeavesTheJdkAlone() {
    Path log = folder.resolve("classes.log");
    Recorded run =
        App.of(folder, OneHandOver.class)
            .options("propagate=off")
            .flags("-Xlog:class+load,redefine+class+load:file=" + log)
            .trace();

    assertMarksAreAsExpected(run);
    assertThat(log)
        .content()
        .contains("HiptraceTagStack")
        .doesNotContain("redefined", "asm.Advice");
  }

  /** The values come to twice the heap. */
  @Test
  void aNewValueForEachRequestFillsNoTableAndNoHeap() throws IOException {
    int requests = 300_000;
    Recorded run = App.of(folder, ManyRequests.class, requests).flags("-Xmx32m").trace();

    assertThat(run.losses()).isEmpty();
    assertThat(run.all(Mark.class).stream().map(mark -> mark.context().get("request")).distinct())
        .hasSize(requests / 10);
    assertThat(Files.size(Trace.find(folder).getFirst().folder().resolve("definitions")))
        .isLessThan(20_000);
    assertThat(run.notices()).anyMatch(text -> text.startsWith("tasks taken out of a pool's"));
  }
}
