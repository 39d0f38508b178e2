package dev.hiptrace.it.cuda;

import static dev.hiptrace.it.cuda.GpuHost.count;
import static dev.hiptrace.it.cuda.GpuHost.methodIn;
import static dev.hiptrace.it.cuda.GpuHost.traceFully;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.hiptrace.examples.AnnotatedTranspose;
import dev.hiptrace.examples.ProfilerControl;
import dev.hiptrace.examples.Streams;
import dev.hiptrace.examples.Transpose;
import dev.hiptrace.it.harness.Recorded;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.Mark;
import java.nio.file.Path;
import java.util.Optional;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The four examples on one NVIDIA GPU. */
class ExamplesCheck {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"", "cupti=CUPTI_12"})
  void transposeHasEveryCallAndOpWithItsCaller(String options) {
    Recorded run =
        traceFully(folder, options.replace("CUPTI_12", System.getenv("CUPTI_12")), Transpose.class);

    assertThat(run.output().stdout()).isEqualTo("PASSED: 101 transposes\n");
    assertThat(
            count(
                run.calls().stream()
                    .filter(call -> methodIn(Transpose.class, call).equals("iteration"))
                    .toList(),
                ApiCall::name))
        .containsOnly(
            entry("cuCtxSetCurrent", 101L),
            entry("cuMemAlloc_v2", 202L),
            entry("cuMemcpyHtoD_v2", 101L),
            entry("cuLaunchKernel", 101L),
            entry("cuMemcpyDtoH_v2", 101L),
            entry("cuMemFree_v2", 202L));
    assertThat(run.calls())
        .hasSize(8 + 8 * 101)
        .allMatch(call -> call.pathExact() && call.result().equals(OptionalInt.of(0)));
    assertThat(run.calls("cuLaunchKernel"))
        .extracting(ApiCall::kernel)
        .containsOnly(Optional.of("matrixTranspose"));
    assertThat(run.kernels())
        .hasSize(101)
        .allSatisfy(
            kernel -> {
              assertThat(kernel.name()).contains("matrixTranspose");
              assertThat(kernel.grid()).contains(new GpuOp.Dimensions(256, 256, 1));
              assertThat(kernel.block()).contains(new GpuOp.Dimensions(4, 4, 1));
              assertThat(kernel.registers().orElseThrow()).isBetween(4L, 32L);
            });
    assertThat(count(run.ops(GpuOp.Kind.COPY), JCudaCheck::describe))
        .containsOnly(
            entry("HOST_TO_DEVICE 4194304 pageable", 101L),
            entry("DEVICE_TO_HOST 4194304 pageable", 101L));
    assertThat(run.ranges("Transpose.iteration")).hasSize(101);
    assertThat(run.trace().devices())
        .singleElement()
        .matches(device -> device.get("name").contains("NVIDIA"));
    assertThat(run.trace().simulated()).isFalse();
  }

  @Test
  void annotatedTransposeHasItsOddIterations() {
    Recorded run = traceFully(folder, "", AnnotatedTranspose.class);

    assertThat(run.calls()).hasSize(50 * 8);
    assertThat(
            count(
                run.all(GpuOp.class),
                op -> op.kind() + " " + op.externalId().orElseThrow() + " " + op.ranges()))
        .containsOnly(
            entry("COPY 32 []", 50L),
            entry("KERNEL 33 [launch]", 50L),
            entry("COPY 32 [launch, copy out]", 50L));
    assertThat(run.all(Mark.class)).hasSize(100);
  }

  @Test
  void profilerControlIsTracedBetweenItsTriggers() {
    Recorded run = traceFully(folder, "start=paused", ProfilerControl.class, 2, 5);

    assertThat(run.calls()).hasSize(2 + 3 * 7);
    assertThat(
            count(
                run.all(GpuOp.class), op -> op.kind() + " " + methodIn(ProfilerControl.class, op)))
        .containsOnly(entry("KERNEL iteration", 3L), entry("COPY iteration", 6L));
  }

  @Test
  void streamsHasThreeKernelsEachOnItsOwnStream() {
    Recorded run = traceFully(folder, "", Streams.class);

    assertThat(
            count(
                run.kernels(),
                kernel -> kernel.name().orElseThrow() + " " + methodIn(Streams.class, kernel)))
        .containsOnly(
            entry("incrementEach launchAll", 3L),
            entry("doubleEach launchAll", 3L),
            entry("squareEach launchAll", 3L));
    assertThat(run.kernels().stream().map(GpuOp::stream).distinct())
        .containsExactlyInAnyOrderElementsOf(
            run.calls("cuStreamCreate").stream().map(ApiCall::handle).toList());
  }
}
