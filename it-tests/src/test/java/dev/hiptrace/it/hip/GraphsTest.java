package dev.hiptrace.it.hip;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.it.harness.App;
import dev.hiptrace.it.harness.Build;
import dev.hiptrace.it.harness.OnHipReleases;
import dev.hiptrace.it.harness.Recorded;
import dev.hiptrace.it.harness.Running;
import dev.hiptrace.trace.GpuOp;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One launch of a graph makes many ops, of which HIP says little. */
class GraphsTest {
  @TempDir Path folder;

  private static List<String> work(Recorded run, String range) {
    return run.all(GpuOp.class).stream()
        .filter(op -> op.ranges().contains(range) && op.kind() != GpuOp.Kind.BARRIER)
        .sorted(Comparator.comparingLong(GpuOp::beginNs))
        .map(GraphsTest::describe)
        // A part of a fill that HIP has split.
        .filter(op -> !op.equals("FILL"))
        .toList();
  }

  private static String describe(GpuOp op) {
    String size = op.bytes().isPresent() ? " " + op.bytes().getAsLong() : "";
    return op.direction().map(Object::toString).orElse(op.kind().toString()) + size;
  }

  @OnHipReleases
  void everyNodeIsAnOpOfItsOwnKindWithItsSize(String version) {
    Recorded run =
        App.of(folder, Graphs.class)
            .hip(version)
            .env("DEBUG_HIP_GRAPH_SEGMENT_SCHEDULING", 0)
            .trace();

    assertThat(run.losses()).isEmpty();
    assertThat(run.notices()).isEmpty();
    assertThat(work(run, "chain"))
        .containsExactly(
            "HOST_TO_DEVICE 300000",
            "FILL 1001",
            "KERNEL",
            "HOST_TO_DEVICE 5000",
            "DEVICE_TO_DEVICE 7000",
            "FILL 4096",
            "DEVICE_TO_HOST 200000",
            "HOST_TO_DEVICE 64");
    assertThat(work(run, "forked"))
        .containsExactlyInAnyOrder(
            "KERNEL", "HOST_TO_DEVICE 300000", "DEVICE_TO_HOST 200000", "FILL 1001", "KERNEL");
    checkSimpleGraphs(run);
  }

  /** By default, HIP 7 says less of some graphs, and what it says of others is wrong. */
  @OnHipReleases(from = "7")
  void whatHipMixesUpIsLeftOutAndCounted(String version) {
    Recorded run = App.of(folder, Graphs.class).hip(version).trace();

    assertThat(work(run, "chain"))
        .containsExactly("HOST_TO_DEVICE 300000", "FILL 1001", "HOST_TO_DEVICE 5000");
    assertThat(run.losses()).containsExactly("NEVER_REPORTED 5");
    assertThat(run.notices()).singleElement().asString().contains("SEGMENT_SCHEDULING=0");
    assertThat(work(run, "forked")).containsExactlyInAnyOrder("KERNEL", "COPY", "COPY", "KERNEL");
    checkSimpleGraphs(run);
  }

  private static void checkSimpleGraphs(Recorded run) {
    assertThat(work(run, "paused")).containsExactly("HOST_TO_DEVICE 111000");
    assertThat(work(run, "set")).containsExactly("HOST_TO_DEVICE 100000", "HOST_TO_DEVICE 250000");
    assertThat(work(run, "updated"))
        .containsExactly("HOST_TO_DEVICE 400000", "HOST_TO_DEVICE 500000");
    assertThat(work(run, "disabled")).containsExactly("HOST_TO_DEVICE 500000");
    assertThat(work(run, "nested")).containsExactly("KERNEL", "HOST_TO_DEVICE 123000");
    assertThat(work(run, "destroyed")).hasSize(4);
    assertThat(work(run, "diamond")).hasSize(4 * Graphs.DIAMOND_LAUNCHES).containsOnly("KERNEL");
  }

  @OnHipReleases(from = "6.4")
  void aGraphFromBeforeAnAttachIsFlushedAndSaidToBeUncounted(String version) {
    Path out = folder.resolve("attached");
    App app = App.of(folder, Graphs.class, "attach").hip(version).untraced();
    try (Running running = app.flags("-XX:+EnableDynamicAgentLoading").start()) {
      running.awaitOutput("ready");
      Build.hiptrace("attach", running.pid(), "start", "out=" + out).succeeded();
      Recorded run = Recorded.of(running.await().succeeded(), out);

      assertThat(run.output().stdout()).endsWith("error 101\n");
      assertThat(run.kernels()).hasSize(4);
      assertThat(run.notices()).anyMatch(text -> text.contains("whose nodes are not known"));
    }
  }

  /** On a release that exits without waiting for kernels. */
  @Test
  void eachNodeThatNeverReportsIsCounted() {
    Recorded run = App.of(folder, Graphs.class, "endless").hip("6.1.0").trace();

    assertThat(run.kernels()).hasSizeLessThanOrEqualTo(1);
    assertThat(run.losses()).containsExactly("NEVER_REPORTED " + (4 - run.kernels().size()));
  }
}
