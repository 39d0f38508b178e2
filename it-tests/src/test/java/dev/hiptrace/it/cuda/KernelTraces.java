package dev.hiptrace.it.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.hiptrace.it.harness.Build;
import dev.hiptrace.it.harness.Recorded;
import dev.hiptrace.trace.Migration;
import java.io.IOException;
import java.util.List;

/** What must hold of the traces of {@link KernelCases}, be they fresh or recorded. */
final class KernelTraces {
  private static final String AT = KernelCases.class.getName() + ".";

  private KernelTraces() {}

  private static JsonNode json(String command, Recorded run) throws IOException {
    String text =
        Build.hiptrace(command, "--format", "json", run.trace().folder()).succeeded().stdout();
    return new ObjectMapper().readTree(text);
  }

  private static List<JsonNode> findings(Recorded run, String rule) throws IOException {
    return json("findings", run)
        .get("findings")
        .valueStream()
        .filter(finding -> finding.get("rule").asText().equals(rule))
        .toList();
  }

  private static String method(JsonNode row) {
    return row.get("caller").asText().replace(AT, "").replaceFirst(":\\d+$", "");
  }

  static void assertThreeVerdicts(Recorded run) throws IOException {
    List<JsonNode> kernels = json("summary", run).get("kernels").valueStream().toList();
    assertThat(kernels)
        .extracting(row -> row.get("name").asText() + " " + row.at("/limit/verdict").asText())
        .containsExactlyInAnyOrder(
            "copyWords memory-bound", "multiplyAdd compute-bound", "polish underfilled");

    JsonNode copy =
        kernels.stream()
            .filter(row -> row.get("name").asText().equals("copyWords"))
            .findAny()
            .get();
    double seconds = copy.at("/time/totalNs").asDouble() / 1e9;
    double bytes = 2.0 * KernelCases.COPY_BYTES * copy.at("/time/count").asDouble();
    assertThat(copy.at("/limit/counters/dramBytesPerSecond").asDouble())
        .isCloseTo(bytes / seconds, withinPercentage(10));
    assertThat(findings(run, "small-grid"))
        .extracting(KernelTraces::method)
        .containsExactly("fourBlocks");
    assertThat(findings(run, "gpu-fault")).isEmpty();
  }

  static void assertFaultAmongThePendingLines(Recorded run) throws IOException {
    List<JsonNode> faults = findings(run, "gpu-fault");
    assertThat(faults).hasSize(1);
    assertThat(faults.getFirst().get("related").valueStream().map(KernelTraces::method))
        .as("the bad launch, and the two lines of good ones around it")
        .containsExactly("bad", "faults", "faults");
    assertThat(findings(run, "failed-call")).isEmpty();
  }

  static void assertFaultingLineAlone(Recorded run) throws IOException {
    List<JsonNode> faults = findings(run, "gpu-fault");
    assertThat(faults).extracting(KernelTraces::method).containsExactly("bad");
    assertThat(faults.getFirst().has("related")).isFalse();
  }

  static void assertMigrationsAtTheLineAfterTheHost(Recorded run) throws IOException {
    assertThat(bytesToDevice(run)).isEqualTo(KernelCases.TOUCHES * KernelCases.MANAGED_BYTES);
    assertThat(findings(run, "page-migration"))
        .extracting(KernelTraces::method)
        .containsExactly("afterHost");
  }

  static long bytesToDevice(Recorded run) {
    return run.all(Migration.class).stream()
        .filter(migration -> migration.kind() == Migration.Kind.TO_DEVICE)
        .mapToLong(Migration::bytes)
        .sum();
  }
}
