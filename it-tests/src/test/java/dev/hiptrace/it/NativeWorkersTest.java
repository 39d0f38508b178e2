package dev.hiptrace.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.it.harness.App;
import dev.hiptrace.it.harness.Build;
import dev.hiptrace.it.harness.Recorded;
import dev.hiptrace.it.portable.Delegating;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.ThreadRecord;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** A library's own thread uses the GPU while Java threads wait for it, or for other things. */
@ParameterizedClass
@ValueSource(ints = {8, 11, 17, 21, 25})
class NativeWorkersTest {
  private static Recorded run;

  @Parameter int release;

  @BeforeParameterizedClassInvocation(injectArguments = true)
  static void trace(int release, @TempDir Path folder) {
    Object[] arguments = release >= 21 ? new Object[] {"virtual"} : new Object[0];
    run =
        App.of(folder, Delegating.class, arguments)
            .jdk(release)
            .withPriority()
            .flags(
                "-Xcheck:jni",
                "-Dengine=" + Build.library("engine", "engine"),
                "-Dbystander=" + Build.library("bystander", "engine", "-DBYSTANDER"))
            .trace();
  }

  private static List<GpuOp> kernels(int grid) {
    return run.kernels().stream()
        .filter(op -> op.grid().orElseThrow().x() == grid)
        .sorted(Comparator.comparingLong(GpuOp::beginNs))
        .toList();
  }

  private static int line(ThreadRecord record) {
    return Recorded.frames(record).reversed().stream()
        .filter(frame -> frame.className().equals(Delegating.class.getName()))
        .findFirst()
        .map(frame -> frame.line())
        .orElse(0);
  }

  private static void assertWaitedFor(int grid, int count, String comment) {
    assertThat(kernels(grid))
        .hasSize(count)
        .allMatch(op -> op.forWaitingThread() && !op.pathExact() && !op.severalThreadsWaited())
        .allMatch(op -> op.thread().orElseThrow().equals("engine") && op.threadId() < 0)
        .extracting(NativeWorkersTest::line)
        .allMatch(Integer.valueOf(Build.lineOf(Delegating.class, comment))::equals);
  }

  @Test
  void theWorkIsUnderTheLineThatWaitedForIt() {
    assertThat(run.output().stdout()).doesNotContain("WARNING");
    assertThat(run.losses()).isEmpty();
    assertWaitedFor(1, Delegating.STEPS, "// forward");
    assertWaitedFor(2, Delegating.STEPS, "// backward");
    assertWaitedFor(3, 1, "// spinning");
  }

  @Test
  void theWorkIsUnderTheWaitingThreadsRangesAndIdAndThenItsOwn() {
    assertThat(kernels(1))
        .allMatch(op -> !op.hasOwnExternalId() && op.ranges().equals(List.of("operator")));
    assertThat(kernels(2))
        .allMatch(op -> op.ranges().equals(List.of("backward", "operator")))
        .allMatch(op -> op.context().equals(Map.of("step", "" + op.externalId().orElseThrow())))
        .extracting(op -> op.externalId().orElseThrow())
        .isEqualTo(LongStream.range(0, Delegating.STEPS).boxed().toList());
  }

  @Test
  void workThatThreadsAtTwoLinesCouldOwnIsMarkedAndHasNoPath() {
    assertThat(kernels(4))
        .singleElement()
        .matches(op -> op.severalThreadsWaited() && op.path().isEmpty() && !op.forWaitingThread());
  }

  @Test
  void threadsThatWaitAtOneLineLeaveNoDoubt() {
    assertWaitedFor(5, 1, "// alike");
  }

  @Test
  void eachVirtualThreadGetsItsOwnWork() {
    int threads = release >= 21 ? Delegating.VIRTUAL_THREADS : 0;

    assertWaitedFor(6, threads, "// virtual");
    assertThat(kernels(6))
        .extracting(op -> op.externalId().orElseThrow())
        .isEqualTo(LongStream.range(0, threads).boxed().toList());
  }

  @Test
  void workThatNobodyWaitsForHasNoPath() {
    assertThat(kernels(7))
        .singleElement()
        .matches(op -> op.path().isEmpty() && !op.severalThreadsWaited());
  }
}
