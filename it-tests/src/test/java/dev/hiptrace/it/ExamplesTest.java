package dev.hiptrace.it;

import static dev.hiptrace.it.harness.Recorded.encloses;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.hiptrace.examples.AnnotatedTranspose;
import dev.hiptrace.examples.ProfilerControl;
import dev.hiptrace.it.harness.App;
import dev.hiptrace.it.harness.OnHipReleases;
import dev.hiptrace.it.harness.Recorded;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.Mark;
import dev.hiptrace.trace.ThreadRecord;
import dev.hiptrace.trace.TimedRange;
import dev.hiptrace.trace.Window;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The three examples that steer the tracer. */
class ExamplesTest {
  private static final List<String> TIMED_ITERATION =
      List.of(
          "hipEventRecord",
          "hipMemcpy",
          "hipModuleLaunchKernel",
          "hipMemcpy",
          "hipEventRecord",
          "hipEventSynchronize",
          "hipEventElapsedTime");

  @TempDir Path folder;

  private static <T> List<T> times(int count, List<T> items) {
    return Collections.nCopies(count, items).stream().flatMap(List::stream).toList();
  }

  private static String describe(String name, ThreadRecord record) {
    return name
        + " "
        + (record.hasOwnExternalId() ? record.externalId().getAsLong() : "-")
        + " "
        + record.ranges();
  }

  @Test
  void theAnnotatedTransposeHasItsIdsRangesAndMarksInOddIterations() {
    Recorded run = App.of(folder, AnnotatedTranspose.class).trace();

    int traced = 2 * 50;
    assertThat(run.losses()).isEmpty();
    assertThat(run.all(Window.class))
        .filteredOn(window -> run.calls().stream().anyMatch(call -> encloses(window, call)))
        .hasSize(50);
    assertThat(run.calls())
        .extracting(call -> describe(call.name(), call))
        .isEqualTo(
            times(
                traced,
                List.of(
                    "hipSetDevice - []",
                    "hipMalloc - []",
                    "hipMalloc - []",
                    "hipMemcpy 32 []",
                    "hipModuleLaunchKernel 33 [launch]",
                    "hipMemcpy 32 [launch, copy out]",
                    "hipFree 31 []",
                    "hipFree 31 []")));
    assertThat(
            run.all(GpuOp.class).stream()
                .filter(op -> op.kind() != GpuOp.Kind.BARRIER)
                .sorted(Comparator.comparingLong(GpuOp::beginNs)))
        .extracting(op -> describe(op.name().get(), op))
        .isEqualTo(
            times(
                traced,
                List.of(
                    "hipMemcpy 32 []",
                    "matrixTranspose 33 [launch]",
                    "hipMemcpy 32 [launch, copy out]")));
    assertThat(run.all(Mark.class))
        .extracting(mark -> describe(mark.name(), mark))
        .isEqualTo(times(traced, List.of("before launch 33 []", "after launch 33 [launch]")));
    assertThat(run.ownRanges())
        .extracting(range -> describe(range.name(), range))
        .isEqualTo(times(traced, List.of("copy out 32 [launch]", "launch 33 []")));
    assertThat(run.ranges("AnnotatedTranspose.iteration")).hasSize(traced);
    assertThat(run.notices()).containsExactly("pops or stops with nothing open: 202");
  }

  @OnHipReleases(from = "6.3.3")
  void startedPausedOnlyTheIterationsBetweenTheProfilerCallsAreTraced(String version) {
    Recorded run =
        App.of(folder, ProfilerControl.class, 3, 7).hip(version).options("start=paused").trace();

    List<String> expected = new ArrayList<>(times(4, TIMED_ITERATION));
    expected.addFirst("hipProfilerStart");
    expected.addLast("hipProfilerStop");
    assertThat(run.calls()).extracting(ApiCall::name).isEqualTo(expected);
    assertThat(run.calls().getFirst().result()).as("HIP's own answer, not supported").hasValue(801);
    assertThat(run.kernels()).hasSize(4);
    assertThat(run.ops(GpuOp.Kind.COPY)).hasSize(8);
    assertThat(run.ownRanges()).isEmpty();
    assertThat(run.all(Window.class)).hasSize(1);
    assertThat(run.losses()).isEmpty();
  }

  @Test
  void withNoTriggersAllIterationsAndBothMarkersAreTraced() {
    Recorded run = App.of(folder, ProfilerControl.class).trace();

    assertThat(run.calls())
        .filteredOn(call -> call.ranges().isEmpty())
        .extracting(ApiCall::name)
        .endsWith("hipEventElapsedTime")
        .containsSequence(times(10, TIMED_ITERATION));
    assertThat(run.kernels()).hasSize(10);
    assertThat(run.ownRanges())
        .extracting(TimedRange::name, TimedRange::group)
        .containsExactly(
            tuple("Setup", Optional.empty()), tuple("Check&TearDown", Optional.of("App")));
    assertThat(run.calls("hipFree"))
        .hasSize(2)
        .allMatch(call -> call.ranges().equals(List.of("Check&TearDown")));
  }

  @Test
  void roctxResumeAndPauseLeaveSixKernelsTwoOnEachStream() {
    Recorded run =
        App.of(folder, dev.hiptrace.examples.Streams.class).options("start=paused").trace();

    assertThat(run.kernels().stream().collect(groupingBy(GpuOp::stream, counting())).values())
        .containsExactly(2L, 2L, 2L);
    assertThat(run.kernels())
        .extracting(op -> op.name().get())
        .containsOnly("incrementEach", "doubleEach", "squareEach");
    assertThat(run.calls()).hasSize(7);
    assertThat(run.losses()).isEmpty();
  }
}
