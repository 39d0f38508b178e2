package dev.hiptrace.it.signatures;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.it.cuda.Sdk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the probe's table of CUDA's functions against CUPTI's headers. */
class CudaSignaturesTest {
  private static final List<String> HEADERS =
      List.of(
          "cupti_driver_cbid.h",
          "cupti_runtime_cbid.h",
          "generated_cuda_meta.h",
          "generated_cuda_runtime_api_meta.h");

  @TempDir Path folder;

  static List<String> releases() {
    return Sdk.RELEASES;
  }

  private static Map<String, String> structures(String release) throws IOException {
    Path include = Sdk.release(release).resolve("include");
    StringBuilder text = new StringBuilder();
    for (String header : HEADERS) {
      text.append(Files.readString(include.resolve(header), ISO_8859_1));
    }
    return ProbeTable.structures(text.toString(), "TRACE_CBID_(cu\\w+)", "(cu\\w+)_params");
  }

  @ParameterizedTest
  @MethodSource("releases")
  void eachRecordedParameterHasItsNamePlaceAndSize(String release) throws IOException {
    ProbeTable table = new ProbeTable("cuda", folder);
    List<String> assertions =
        table.assertions(ProbeTable.withArguments(structures(release)), name -> name + "_params");

    assertThat(assertions).hasSizeGreaterThan(1000);
    // The headers give this parameter two names.
    assertions.replaceAll(
        line ->
            line.matches(".*\\(cuGraph(Launch|Upload)_params.*")
                ? line.replace("hGraphExec", "hGraph")
                : line);
    table.compile(assertions, Sdk.release(release).resolve("include"), "cupti.h");
  }

  @ParameterizedTest
  @MethodSource("releases")
  void whatTakesAStreamGivesWorkOrReturnsMemoryHasASignatureOrAReason(String release)
      throws IOException {
    Map<String, String> structures = structures(release);

    assertThat(structures).hasSizeGreaterThan(900);
    assertThat(new ProbeTable("cuda", folder).lacking(structures)).isEmpty();
  }

  @Test
  void eachSignatureIsSomeReleasesFunction() throws IOException {
    List<String> callbacks = new ArrayList<>();
    for (String release : releases()) {
      callbacks.addAll(structures(release).keySet());
    }

    assertThat(new ProbeTable("cuda", folder).unusedLines(callbacks)).isEmpty();
  }
}
