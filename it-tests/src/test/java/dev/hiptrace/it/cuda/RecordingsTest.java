package dev.hiptrace.it.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.it.harness.Build;
import dev.hiptrace.it.harness.Output;
import dev.hiptrace.it.harness.Recorded;
import dev.hiptrace.trace.GpuOp;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Decodes what was recorded on an H100. {@code docs/cuda.md} says how. */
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
    Output unpacked =
        Output.of("tar", "-xzf", RECORDINGS.resolve("jcuda-trace.tar.gz"), "-C", folder)
            .succeeded();
    Recorded run = Recorded.of(unpacked, folder);

    assertThat(run.losses()).isEmpty();
    assertThat(run.calls()).allSatisfy(call -> assertThat(call.runtime()).contains("CUDA"));
    JCudaCheck.assertRecordsOfTheApp(run);
    assertThat(Build.hiptrace("summary", folder).succeeded().stdout())
        .contains("CUDA 13.0", "NVIDIA H100", "JCudaApp.alternate:", "host to device, pageable")
        .doesNotContain("simulated");
  }
}
