package dev.hiptrace.it.signatures;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.it.harness.Build;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Holds the probe's table of HIP's functions against the headers in Debian's packages. No package
 * has those of 6.3, all but one of whose functions have the same structures in 6.4.
 */
class HipSignaturesTest {
  private static final String HEADER = "hip/amd_detail/hip_prof_str.h";

  @TempDir Path folder;

  private static Path include(String release) {
    return Build.hipFolder(release).resolveSibling("include");
  }

  private static Map<String, String> structures(String release) throws IOException {
    String header = Files.readString(include(release).resolve(HEADER));
    return ProbeTable.structures(header, "HIP_API_ID_(_*hip\\w+) = \\d", "(_*hip(?!_api)\\w+)");
  }

  @ParameterizedTest
  @ValueSource(strings = {"6.4", "7"})
  void eachRecordedParameterHasItsNamePlaceAndSize(String release) throws IOException {
    ProbeTable table = new ProbeTable("hip", folder);
    List<String> assertions =
        table.assertions(
            ProbeTable.withArguments(structures(release)),
            name -> "decltype(hip_api_data_t::args." + name + ")");

    assertThat(assertions).hasSizeGreaterThan(500);
    table.compile(assertions, include(release), HEADER);
  }

  @ParameterizedTest
  @ValueSource(strings = {"6.4", "7"})
  void whatTakesAStreamGivesWorkOrReturnsMemoryHasASignatureOrAReason(String release)
      throws IOException {
    Map<String, String> structures = structures(release);

    assertThat(structures).hasSizeGreaterThan(400);
    assertThat(new ProbeTable("hip", folder).lacking(structures)).isEmpty();
  }

  @Test
  void eachSignatureIsAFunctionOfHip7ButTheOneThatOnly63Has() throws IOException {
    assertThat(new ProbeTable("hip", folder).unusedLines(structures("7").keySet()))
        .containsExactly("hipExtHostAlloc");
  }
}
