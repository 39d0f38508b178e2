package dev.hiptrace.it.cuda;

import static dev.hiptrace.it.cuda.GpuHost.grids;
import static dev.hiptrace.it.cuda.GpuHost.java;
import static dev.hiptrace.it.cuda.GpuHost.methodIn;
import static dev.hiptrace.it.cuda.GpuHost.trace;
import static dev.hiptrace.it.cuda.GpuHost.traceFully;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.it.harness.Build;
import dev.hiptrace.it.harness.Recorded;
import dev.hiptrace.it.harness.Running;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.Window;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Pausing, attaching, exits and other tools, on an NVIDIA GPU. */
class ControlCheck {
  @TempDir Path folder;

  @Test
  void workKeepsItsOpIfAndOnlyIfItWasLaunchedInAWindow() {
    Recorded run = traceFully(folder, "", Cases.class, "paused");

    assertThat(grids(run)).containsExactly(1L, 2L, 3L, 4L);
    assertThat(run.calls("cuCtxSynchronize")).hasSize(2);
  }

  @Test
  void windowsThatCutThroughABurstKeepOneOpForEachLaunch() {
    Recorded run = traceFully(folder, "duration=50ms,period=600ms", Cases.class, "steady");

    assertThat(run.all(Window.class)).hasSizeGreaterThan(5);
    assertThat(run.calls("cuLaunchKernel")).hasSizeGreaterThan(10_000);
    assertThat(run.kernels().stream().map(op -> op.correlationId().orElseThrow()).sorted().toList())
        .isEqualTo(
            run.calls("cuLaunchKernel").stream().map(ApiCall::correlationId).sorted().toList());
  }

  /** Only some moments of a call are open to the fault, hence the many threads and the repeat. */
  @ParameterizedTest
  @CsvSource({
    "KERNEL, 1, off", "KERNEL, 8, off", "KERNEL, 8, off",
    "KERNEL, 8, on", "FILL, 8, off", "COPY, 8, off"
  })
  void aPauseAmongBusyThreadsLeavesTheirLaterWorkItsOps(
      GpuOp.Kind work, int threads, String sampling) {
    ProcessBuilder program = java(folder, "pcSampling=" + sampling, Cases.class, "pausedWhileBusy");
    program.environment().put("WORK", work.name());
    program.environment().put("THREADS", Integer.toString(threads));

    Recorded run = trace(program);

    assertThat(run.losses()).isEmpty();
    assertThat(run.all(GpuOp.class))
        .filteredOn(op -> op.thread().orElseThrow().startsWith("pool-"))
        .hasSize(threads)
        .allMatch(op -> op.kind() == work);
  }

  @Test
  void theRuntimesProfilerCallsAreTriggers() {
    Recorded run = traceFully(folder, "start=paused", Cases.class, "runtimeTriggers");

    assertThat(grids(run)).containsExactly(2L);
  }

  @Test
  void exitWaitsForShortWorkAndCountsTheRest() {
    Recorded run = trace(java(folder, "", Cases.class, "exitsBusy"));

    assertThat(grids(run)).containsExactly(1L);
    assertThat(run.losses()).containsExactly("NEVER_REPORTED 1");
  }

  @Test
  void attachTracesFromStartToStop() {
    try (Running server = new Running(java(folder, null, Cases.class, "serves"))) {
      server.awaitOutput("served 1");
      Build.hiptrace("attach", server.pid(), "start", "--out", folder.resolve("out")).succeeded();
      server.send("2");
      server.awaitOutput("served 2");
      Build.hiptrace("attach", server.pid(), "stop").succeeded();
      server.send("3");
      Recorded run = Recorded.of(server.await().succeeded(), folder.resolve("out"));

      assertThat(grids(run)).containsExactly(2L);
      assertThat(methodIn(Cases.class, run.kernels().getFirst())).isEqualTo("serves");
      assertThat(run.losses()).containsExactly("BEFORE_HOOK");
    }
  }

  @ParameterizedTest
  @CsvSource({"/no/libcupti.so, cannot load cupti=/no/libcupti.so", "FLOOR, is not CUPTI 12 or 13"})
  void aMissingCuptiIsOneLine(String path, String message) {
    Recorded run =
        trace(
            java(folder, "cupti=" + System.getenv().getOrDefault(path, path), Cases.class, "one"));

    assertThat(run.output().stdout()).isEqualTo("done\n");
    assertUntraced(run, message);
  }

  @Test
  void aSecondSubscriberIsOneLine() {
    Recorded run = besideSubscriber("");

    assertUntraced(run, "another profiler has CUPTI's one subscription");
  }

  @Test
  void annotateLeavesCuptiAlone() {
    Recorded run = besideSubscriber("mode=annotate");

    assertThat(run.output().agentLines()).hasSize(1);
  }

  private Recorded besideSubscriber(String options) {
    ProcessBuilder program = java(folder, options, Cases.class, "besideSubscriber");
    program.environment().put("RECORDING", folder.resolve("records").toString());
    Recorded run = trace(program);
    assertThat(run.output().stdout()).isEqualTo("the other tool saw 1\n");
    return run;
  }

  private static void assertUntraced(Recorded run, String message) {
    assertThat(run.output().agentLines()).hasSize(2);
    assertThat(run.output().agentLines().getLast()).contains(message, "CUDA is not traced");
    assertThat(run.calls()).isEmpty();
    assertThat(run.losses()).containsExactly("CUT_SHORT");
  }
}
