package dev.hiptrace.it.hip;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.it.harness.App;
import dev.hiptrace.it.harness.Build;
import dev.hiptrace.it.harness.OnHipReleases;
import dev.hiptrace.it.harness.Recorded;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.GpuOp;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a trace says of a kernel's needs, and the wait after each launch. */
class ShapesTest {
  @TempDir Path folder;

  @OnHipReleases
  void aKernelHasTheNeedsThatHipStatesAndLaunchesAreAwaitedOutsideACapture(String version) {
    Recorded run =
        App.of(folder, Shapes.class, "needs", "waits")
            .options("syncLaunches=on")
            .hip(version)
            .trace();
    List<String> lines = run.output().stdout().lines().toList();
    GpuOp kernel = run.kernels().get(1);

    assertThat(lines.getFirst())
        .matches("[1-9]\\d* 4096 [1-9]\\d*")
        .isEqualTo(
            "%d %d %d",
            kernel.registers().orElseThrow(),
            kernel.sharedBytes().orElseThrow() - Shapes.DYNAMIC_BYTES,
            kernel.blocksPerUnit().orElseThrow());
    assertThat(lines.subList(1, 3)).as("the stream's state").containsExactly("0", "0");
    assertThat(run.kernels()).hasSize(4);
    assertThat(run.calls("hipStreamSynchronize")).as("the agent's own calls").isEmpty();
    assertThat(run.calls()).noneMatch(ApiCall::faulted);
    assertThat(run.notices()).anyMatch(text -> text.startsWith("syncLaunches=on"));
  }

  @Test
  void aCostlyKernelOfOneBlockIsFoundAndAFullGridIsNot() {
    App.of(folder, Shapes.class, "oneBlock", "manyBlocks").trace();

    assertThat(Build.hiptrace("findings", folder).succeeded().stdout())
        .containsOnlyOnce("[small-grid]")
        .contains("Shapes.oneBlock:", "ran 5 times", "1 block for the GPU's 104 compute units");
    assertThat(Build.hiptrace("summary", folder).succeeded().stdout())
        .containsPattern("256 +\\S+ +0 B +100.0% +sleepMicroseconds");
  }

  @Test
  void countersOnAmdSayThatTheyAreNotSupported() {
    Recorded run = App.of(folder, Shapes.class, "needs").options("counters=on").trace();

    assertThat(run.output().agentLines()).last().asString().contains("not supported on AMD");
    assertThat(run.kernels()).hasSize(2);
  }
}
