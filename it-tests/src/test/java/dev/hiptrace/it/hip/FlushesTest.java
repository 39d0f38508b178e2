package dev.hiptrace.it.hip;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.it.harness.App;
import dev.hiptrace.it.harness.OnHipReleases;
import dev.hiptrace.it.harness.Recorded;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

/** A flush gets the ops that HIP holds back, and the application does not notice. */
class FlushesTest {
  @TempDir Path folder;

  private Recorded run(String situation, String version) {
    return App.of(folder, Flushes.class, situation).hip(version).trace();
  }

  @OnHipReleases
  void workOnCapturingAndDefaultStreamsIsFlushedAndTheCaptureSurvives(String version) {
    Recorded run = run("hidden", version);

    assertThat(run.output().stdout()).isEqualTo("nodes 1\n");
    assertThat(run.kernels()).hasSize(4);
  }

  @OnHipReleases(from = "6.1.0")
  void anEndlessKernelHoldsUpNoOtherStream(String version) {
    // 6.3 cannot report the default stream's kernel without making that stream wait.
    assertThat(run("endless", version).kernels()).hasSize(version.equals("6.3.3") ? 2 : 3);
  }

  @OnHipReleases(from = "6.3.3")
  void streamsMayBeDestroyedDuringAFlush(String version) {
    Recorded run = run("destroy", version);

    assertThat(run.kernels()).hasSize(Integer.parseInt(run.output().stdout().strip()));
  }

  @OnHipReleases(from = "6.3.3")
  void theDeviceMayBeResetDuringAFlush(String version) {
    Recorded run = run("reset", version);

    assertThat(run.kernels()).hasSize(Integer.parseInt(run.output().stdout().strip()));
  }

  @OnHipReleases(from = "7")
  void aStreamThatWaitsForTheApplicationStaysUsable(String version) {
    assertThat(run("gated", version).kernels()).hasSize(3);
  }

  @OnHipReleases(from = "7")
  void aDestroyWaitsForItsStreamWhileAFlushIsStuck(String version) {
    assertThat(run("held", version).output().stdout()).isEqualTo("done true\n");
  }
}
