package dev.hiptrace.it.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.it.harness.Build;
import dev.hiptrace.it.harness.Output;
import dev.hiptrace.it.harness.Recorded;
import dev.hiptrace.trace.GpuOp;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Decodes what was recorded on NVIDIA's GPUs. {@code docs/cuda.md} says how. */
class RecordingsTest {
  private static final Path RECORDINGS =
      Build.ROOT.resolve("it-tests/src/test/resources/dev/hiptrace/it/cuda");

  @TempDir Path folder;

  /** The records are of {@link Cases#besideSubscriber}. */
  @ParameterizedTest
  @ValueSource(strings = {"cupti-12.9.records", "cupti-13.0.records"})
  void cuptisRecordsBecomeOps(String name) {
    Output output = Output.of(Sdk.driver(), "decode", RECORDINGS.resolve(name), folder).succeeded();
    List<GpuOp> ops =
        Recorded.of(output, folder).all(GpuOp.class).stream()
            .sorted(Comparator.comparingLong(GpuOp::beginNs))
            .toList();

    assertThat(ops)
        .extracting(JCudaCheck::describe)
        .containsExactly(
            "FILL 4096",
            "HOST_TO_DEVICE 1000 pageable",
            "addOne 8x128 512",
            "DEVICE_TO_DEVICE 2000",
            "DEVICE_TO_HOST 3000 pinned");
    assertThat(ops)
        .extracting(op -> op.correlationId().orElseThrow())
        .isSorted()
        .doesNotHaveDuplicates();
    assertThat(ops)
        .allSatisfy(
            op -> {
              assertThat(op.device()).hasValue(0);
              assertThat(op.endNs() - op.beginNs()).isBetween(100L, 100_000L);
            });
    assertThat(ops.get(2).registers().orElseThrow()).isBetween(4L, 32L);
  }

  @Test
  void aTraceOfJCudaIsReadAndSummarised() {
    Recorded run = unpack("jcuda-trace");

    assertThat(run.calls()).allSatisfy(call -> assertThat(call.runtime()).contains("CUDA"));
    JCudaCheck.assertRecordsOfTheApp(run);
    assertThat(Build.hiptrace("summary", folder).succeeded().stdout())
        .contains("CUDA 13.0", "NVIDIA H100", "JCudaApp.alternate:", "host to device, pageable")
        .doesNotContain("simulated");
  }

  @Test
  void pyTorchsTrainingHasTheUsersLinesAndOperators() throws IOException {
    Recorded run = unpack("torch-nvtx-3");

    TorchTraces.assertUsersLinesWithBackwardUnderItsCall(run);
    TorchTraces.assertARowForEachOperator(run);
    TorchTraces.assertAPoolAndNoLeak(run);
    assertThat(Build.hiptrace("summary", folder).succeeded().stdout())
        .containsPattern("100\\.0% +com\\.acme\\.torch\\.Training\\.step:\\d+")
        .contains("Tensor.backward", "inferred for native workers", "Tracing added about")
        .containsPattern("Notice: from [\\d.]+ s on, .* not followed.*: cudaGetDevice")
        .doesNotContain("org.bytedeco", "at::native");
  }

  @Test
  void pyTorchsKernelsAreNamedByWhatTellsThemApart() {
    unpack("torch-nvtx-3");

    assertThat(Build.hiptrace("summary", "--top", "100", folder).succeeded().stdout())
        .contains("GeluBackwardCUDAKernelImpl<BFloat16>", "CUDAFunctor_add<BFloat16>")
        .doesNotContain("at::native", "vectorized_elemen");
  }

  @Test
  void pyTorchsGraphHasTheModelsLines() {
    TorchTraces.assertGraphHasTheModelsLines(unpack("torch-graph-10"));
    assertThat(Build.hiptrace("summary", folder).succeeded().stdout())
        .containsPattern("Transformer\\$Mlp\\.forward:\\d+ +CapturedForward\\.run:\\d+");
  }

  @Test
  void countersGiveThreeKernelsThreeVerdicts() throws IOException {
    KernelTraces.assertThreeVerdicts(unpack("limits"));
  }

  @Test
  void migrationsAreChargedToTheKernelsThatWaitedForThem() throws IOException {
    KernelTraces.assertMigrationsAtTheLineAfterTheHost(unpack("managed"));
  }

  @Test
  void aFaultIsAmongThePendingLines() throws IOException {
    KernelTraces.assertFaultAmongThePendingLines(unpackWithLosses("fault"));
  }

  @Test
  void waitingAfterLaunchesNamesTheFaultingLine() throws IOException {
    KernelTraces.assertFaultingLineAlone(unpackWithLosses("fault-synced"));
  }

  /** After a fault, CUPTI reports none of the ops that it still held. */
  private Recorded unpackWithLosses(String name) {
    Path archive = RECORDINGS.resolve(name + ".tar.gz");
    return Recorded.of(Output.of("tar", "-xzf", archive, "-C", folder).succeeded(), folder);
  }

  private Recorded unpack(String name) {
    Recorded run = unpackWithLosses(name);
    assertThat(run.losses()).isEmpty();
    return run;
  }
}
