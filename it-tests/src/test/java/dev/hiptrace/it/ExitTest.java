package dev.hiptrace.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.it.harness.App;
import dev.hiptrace.it.harness.OnHipReleases;
import dev.hiptrace.it.harness.Output;
import dev.hiptrace.it.harness.Recorded;
import dev.hiptrace.it.programs.PendingWork;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.Trace;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** HIP reports no op at exit, so the agent has to ask. */
class ExitTest {
  @TempDir Path folder;

  @OnHipReleases
  void pendingWorkOnAnyStreamGetsItsOps(String version) {
    Output output =
        App.of(folder, PendingWork.class, "streams")
            .hip(version)
            .env("HSASIM_HANDLER_DELAY_US", 20_000)
            .run();
    Recorded run = Recorded.of(output, folder.resolve("hiptrace-out"));

    assertThat(output.exitCode()).isEqualTo(7);
    assertThat(run.losses()).isEmpty();
    assertThat(run.kernels())
        .extracting(op -> op.device().getAsInt())
        .containsExactlyInAnyOrder(0, 0, 0, 1);
    assertThat(run.calls())
        .extracting(ApiCall::name)
        .doesNotContain("hipLaunchHostFunc", "hipDeviceSynchronize", "hipGetDeviceCount");
    assertThat(run.ranges("PendingWork.main"))
        .as("the range that System.exit left open")
        .hasSize(1);
  }

  @OnHipReleases(from = "6.3.3")
  void aLaunchFromAShutdownHookGetsItsOp(String version) {
    Recorded run = App.of(folder, PendingWork.class, "hook").hip(version).trace();

    assertThat(run.losses()).isEmpty();
    assertThat(run.kernels())
        .singleElement()
        .matches(op -> op.path().get().toString().contains("launchLate"));
  }

  @OnHipReleases
  void anOpenCaptureHoldsUpNoOtherWorkAndExpectsNoOp(String version) {
    Recorded run = App.of(folder, PendingWork.class, "capture").hip(version).trace();

    assertThat(run.losses()).isEmpty();
    assertThat(run.calls("hipModuleLaunchKernel"))
        .extracting(ApiCall::awaitsOp)
        .containsExactly(true, true, false);
    assertThat(run.kernels()).hasSize(2);
  }

  /** Not on 6.3.3, whose own destructor waits for ever, with or without a tracer. */
  @Test
  void anEndlessKernelIsCountedAsLost() {
    Recorded run = App.of(folder, PendingWork.class, "endless").hip("6.1.0").trace();

    assertThat(run.trace().state()).isEqualTo(Trace.State.FINISHED);
    assertThat(run.kernels()).hasSize(1);
    assertThat(run.losses()).containsExactly("NEVER_REPORTED 2");
  }
}
