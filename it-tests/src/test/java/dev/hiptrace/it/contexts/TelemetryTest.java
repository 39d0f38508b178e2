package dev.hiptrace.it.contexts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.it.harness.App;
import dev.hiptrace.it.harness.Build;
import dev.hiptrace.it.harness.Recorded;
import dev.hiptrace.trace.GpuOp;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TelemetryTest {
  @TempDir Path folder;

  private App app() {
    return App.of(folder, Telemetry.class)
        .flags("-Djni.library=" + Build.library("portable", "portable"));
  }

  private static void assertKernelsHaveThePrintedIds(Recorded run) {
    List<String> printed = run.output().stdout().lines().toList();
    List<GpuOp> kernels =
        run.kernels().stream().sorted(Comparator.comparingLong(GpuOp::beginNs)).toList();
    assertThat(kernels).hasSize(11).hasSameSizeAs(printed);
    for (int i = 0; i < printed.size(); i++) {
      assertThat(printed.get(i)).endsWith(": " + kernels.get(i).context());
    }
    assertThat(run.notices()).noneMatch(text -> text.contains("OpenTelemetry"));
  }

  @Test
  void theLibrarysCurrentSpanIsContext() {
    assertKernelsHaveThePrintedIds(app().jdk(8).trace());
  }

  /** Before JDK 21, hiptrace does not list the classes that an earlier agent has loaded. */
  @Test
  void theAgentsCurrentSpanIsContext() {
    Path agent = Build.ROOT.resolve("it-tests/target/dependency/opentelemetry-javaagent.jar");
    Recorded run =
        app()
            .jdk(17)
            .flags("-javaagent:" + agent)
            .flags(
                "-Dotel.traces.exporter=none",
                "-Dotel.metrics.exporter=none",
                "-Dotel.logs.exporter=none")
            .trace();

    assertKernelsHaveThePrintedIds(run);
    assertThat(run.output().stdout()).contains("served: {trace_id=");
  }
}
