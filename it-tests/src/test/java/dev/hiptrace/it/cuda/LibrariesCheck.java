package dev.hiptrace.it.cuda;

import static dev.hiptrace.it.cuda.GpuHost.methodIn;
import static dev.hiptrace.it.cuda.GpuHost.traceFully;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.hiptrace.it.harness.Build;
import dev.hiptrace.it.harness.Recorded;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.Mark;
import dev.hiptrace.trace.PcSample;
import dev.hiptrace.trace.TimedRange;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Native libraries that use an NVIDIA GPU for Java, and PC sampling. */
class LibrariesCheck {
  @TempDir Path folder;

  @Test
  void cublasKernelsBelongToTheJavaCaller() {
    Recorded run = traceFully(folder, "", Cases.class, "blas");

    assertThat(run.output().stdout()).isEqualTo("1024.0\n");
    assertThat(run.kernels())
        .hasSize(5)
        .allSatisfy(
            kernel -> {
              assertThat(kernel.name().orElseThrow()).contains("gemm");
              assertThat(methodIn(Blas.class, kernel)).isEqualTo("multiply");
              assertThat(methodIn(Cases.class, kernel)).isEqualTo("blas");
            });
    assertThat(run.calls())
        .filteredOn(call -> call.category() == ApiCall.Category.LAUNCH)
        .hasSize(5);
  }

  @ParameterizedTest
  @ValueSource(strings = {"library", "critical"})
  void aLibraryWithItsOwnRuntimeAndNvtxIsTracedFromItsFirstCall(String method) {
    Recorded run = traceFully(folder, "", Cases.class, method);

    assertThat(run.kernels())
        .extracting(JCudaCheck::describe)
        .containsExactlyInAnyOrder("nothing 2x32 0", "nothing 3x64 256", "nothing 4x16 512");
    assertThat(run.kernels())
        .allMatch(
            kernel ->
                kernel.ranges().equals(List.of("native step"))
                    && methodIn(Cases.class, kernel).equals(method));
    assertThat(run.calls())
        .filteredOn(call -> call.category() == ApiCall.Category.LAUNCH)
        .hasSize(3);
    assertThat(Recorded.arguments(run.calls("cudaLaunchKernelExC").getFirst()))
        .contains(
            entry("gridDim.y", 2L), entry("blockDim.x", 16L), entry("dynamicSmemBytes", 512L));
    assertThat(run.ownRanges()).extracting(TimedRange::name).containsExactly("native step");
    assertThat(run.all(Mark.class)).extracting(Mark::name).containsExactly("launched");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ",cupti=CUPTI_12"})
  void pcSamplingFindsTheHotKernelAndItsCaller(String options) {
    Recorded run =
        traceFully(
            folder,
            "pcSampling=on" + options.replace("CUPTI_12", System.getenv("CUPTI_12")),
            Cases.class,
            "sampled");

    List<PcSample> samples = run.all(PcSample.class);
    List<PcSample> hot =
        samples.stream().filter(sample -> sample.kernel().orElseThrow().equals("polish")).toList();
    assertThat(hot.stream().mapToLong(PcSample::count).sum())
        .isGreaterThan(1000)
        .isGreaterThan(samples.stream().mapToLong(PcSample::count).sum() * 95 / 100);
    assertThat(hot).allMatch(sample -> methodIn(Cases.class, sample).equals("hot"));
    assertThat(hot.stream().map(PcSample::beginNs).distinct()).hasSize(3);
    assertThat(hot.stream().map(PcSample::offsetBytes).distinct()).hasSizeGreaterThan(3);
    assertThat(hot)
        .extracting(sample -> sample.stallReason().orElseThrow())
        .contains("selected", "wait");
    assertThat(run.kernels()).hasSize(6);
    assertThat(Build.hiptrace("summary", folder).succeeded().stdout())
        .containsPattern("0x\\w+ +wait +polish");
  }
}
