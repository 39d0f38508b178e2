package dev.hiptrace.it.cuda;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.it.harness.Recorded;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.Direction;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.Lost;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Work that its call does not describe: the functions of {@code work.cu}. */
class WorkCheck {
  private static final int OPS_IN_GRAPH = 5;

  @TempDir Path folder;

  static final class Program {
    private Program() {}

    public static void main(String[] arguments) {
      Native.require(Native.named("WORK_LIBRARY").call(arguments[0]));
    }
  }

  private Recorded trace(String function) {
    Recorded run = GpuHost.trace(GpuHost.java(folder, "", Program.class, function));
    assertThat(run.losses()).isEmpty();
    assertThat(run.all(GpuOp.class)).allMatch(op -> op.callName().isPresent());
    return run;
  }

  @Test
  void eachDefaultStreamHasOneIdHoweverItIsNamed() {
    List<GpuOp> fills = trace("fillOnDefaultStreams").ops(GpuOp.Kind.FILL);
    Map<Long, Set<Long>> streams =
        fills.stream()
            .collect(
                groupingBy(
                    op -> op.bytes().getAsLong() / 100,
                    mapping(op -> op.stream().getAsLong(), toSet())));

    assertThat(fills).hasSize(6).filteredOn(op -> op.streamOwner().isPresent()).hasSize(4);
    assertThat(streams.values())
        .hasSize(4)
        .doesNotHaveDuplicates()
        .allMatch(ids -> ids.size() == 1);
    assertThat(streams.get(1L)).containsExactly(0L);
  }

  @Test
  void aCallKnowsItsCopysDirectionAndSizeAsCuptiDoes() {
    Recorded run = trace("copyIndirectly");
    List<String> onGpu =
        List.of(
            "DEVICE_TO_HOST 4 pageable", "HOST_TO_DEVICE 8 pageable", "DEVICE_TO_HOST 384 pinned");

    assertThat(run.ops(GpuOp.Kind.COPY))
        .filteredOn(op -> op.direction().orElseThrow() != Direction.HOST_TO_HOST)
        .extracting(JCudaCheck::describe)
        .containsExactlyInAnyOrderElementsOf(onGpu);
    assertThat(run.calls())
        .filteredOn(ApiCall::awaitsOp)
        .extracting(
            call ->
                call.direction().orElseThrow()
                    + " "
                    + call.bytes().orElseThrow()
                    + (call.pageable().orElseThrow() ? " pageable" : " pinned"))
        .isEqualTo(onGpu);
  }

  /** CUPTI reports child kernels only on some GPUs. */
  @Test
  void aKernelWithAChildLeavesOnlyOpsOfItsCall() {
    List<GpuOp> kernels = trace("launchParent").kernels();

    assertThat(kernels)
        .hasSizeBetween(1, 2)
        .anyMatch(op -> op.name().orElseThrow().contains("parent"));
    assertThat(kernels)
        .extracting(GpuOp::correlationId)
        .containsOnly(kernels.getFirst().correlationId());
  }

  @Test
  void graphsThatStillRunAtExitAreWhole() {
    Recorded run = trace("leaveGraphsRunning");

    assertThat(run.all(GpuOp.class)).hasSize(3 * OPS_IN_GRAPH).allMatch(GpuOp::inGraph);
    assertThat(run.trace().devices().getFirst().get("architecture")).matches("sm_\\d+");
  }

  @Test
  void whatAGraphHasNotFinishedAtExitIsCounted() {
    Recorded run = GpuHost.trace(GpuHost.java(folder, "", Program.class, "leaveGraphStuck"));

    assertThat(run.all(Lost.class))
        .extracting(Lost::cause)
        .containsExactly(Lost.Cause.NEVER_REPORTED);
    assertThat(run.all(GpuOp.class).size() + run.all(Lost.class).getFirst().count().getAsLong())
        .as("%d ops and %s", run.all(GpuOp.class).size(), run.losses())
        .isEqualTo(OPS_IN_GRAPH);
  }
}
