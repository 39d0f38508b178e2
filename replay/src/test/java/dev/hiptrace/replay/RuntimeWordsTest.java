package dev.hiptrace.replay;

import static dev.hiptrace.replay.Recording.MIB;
import static dev.hiptrace.replay.Recording.MS;
import static dev.hiptrace.replay.Recording.US;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.trace.Direction;
import dev.hiptrace.trace.encoding.Field;
import dev.hiptrace.trace.encoding.Flag;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RuntimeWordsTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      hipMalloc     | 2    | returned 2 (out of memory), hipErrorOutOfMemory.
      cudaMalloc    | 2    | returned 2 (out of memory), cudaErrorMemoryAllocation.
      cuMemAlloc_v2 | 2    | returned 2 (out of memory), CUDA_ERROR_OUT_OF_MEMORY.
      cudaMemcpy    | 716  | returned 716, cudaErrorMisalignedAddress.
      hipMemcpy     | 716  | returned 716.
      cuInit        | 9999 | returned 9999.
      """)
  void anErrorHasTheNameThatItsFunctionsApiGivesIt(String function, int code, String words)
      throws IOException {
    try (Recording app = new Recording(folder)) {
      app.call(function + " other", US, call -> call[Field.CALL_RESULT] = code);
    }
    assertThat(Output.ok("findings", folder).out()).contains(words);
  }

  @ParameterizedTest
  @CsvSource({
    "hip, hipHostMalloc, hipMallocAsync, cu(da)?[A-Z]",
    "cuda, cudaMallocHost, cudaMallocAsync, (hip|cu)[A-Z]",
    "cu, cuMemHostAlloc, cuMemAllocAsync, (hip|cuda)[A-Z]"
  })
  void adviceNamesOnlyFunctionsOfTheApiInUse(
      String prefix, String pinned, String pooled, String foreign) throws IOException {
    try (Recording app = new Recording(folder)) {
      for (int i = 0; i < 30; i++) {
        long buffer = app.create(prefix + "Alloc allocate *handle:ptr size:size", MIB);
        app.call(
            prefix + "Copy copy size:size",
            MS,
            call -> {
              call[Field.DIRECTION] = Direction.HOST_TO_DEVICE.ordinal() + 1L;
              call[Field.FLAGS] |= Flag.PAGEABLE.bit();
            },
            MIB);
        app.call(prefix + "Free free handle:ptr", buffer);
      }
    }
    assertThat(Output.ok("findings", folder).out())
        .contains(pinned, pooled)
        .doesNotContainPattern(foreign);
  }
}
