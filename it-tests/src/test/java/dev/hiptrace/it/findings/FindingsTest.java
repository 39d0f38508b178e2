package dev.hiptrace.it.findings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.hiptrace.it.harness.App;
import dev.hiptrace.it.harness.Build;
import dev.hiptrace.it.harness.Output;
import dev.hiptrace.it.harness.Running;
import dev.hiptrace.trace.Trace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each rule on a real program with its fault, and on the same program without. */
class FindingsTest {
  private static final Path SOURCE =
      Build.ROOT.resolve("it-tests/src/test/java/dev/hiptrace/it/findings/Faults.java");

  @TempDir Path folder;

  private Running start(String program, boolean faulty) {
    boolean needsJfr = program.equals("idle-lock") || program.equals("idle-safepoint");
    return App.of(folder, Faults.class, program, faulty)
        .options(needsJfr ? "jvmEvents=jfr" : "")
        .start();
  }

  private List<JsonNode> findings(Running... programs) throws IOException {
    Stream.of(programs).forEach(program -> program.await().succeeded());
    assertThat(Trace.find(folder)).hasSize(programs.length);
    String json = Build.hiptrace("findings", "--format", "json", folder).succeeded().stdout();
    return new ObjectMapper().readTree(json).get("findings").valueStream().toList();
  }

  private static int markedLine(String rule) throws IOException {
    List<String> lines = Files.readAllLines(SOURCE);
    String mark = "// " + (rule.startsWith("idle-") ? "idle" : rule);
    return IntStream.range(0, lines.size())
            .filter(i -> lines.get(i).endsWith(mark))
            .findFirst()
            .orElseThrow()
        + 1;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "failed-call",
        "out-of-memory",
        "sync-per-launch",
        "round-trip-per-launch",
        "pageable-copy",
        "synchronous-copy",
        "tiny-launches",
        "tiny-copies",
        "allocation-churn",
        "repeated-module-load",
        "growing-memory",
        "leaked-buffer",
        "leaked-stream",
        "leaked-event",
        "idle-host",
        "idle-gc",
        "idle-safepoint",
        "idle-lock",
        "idle-sync",
        "idle-runtime"
      })
  void namesTheFaultsLineAndIsSilentOnceItIsFixed(String rule) throws IOException {
    try (Running faulty = start(rule, true);
        Running fixed = start(rule, false)) {
      assertThat(findings(faulty, fixed))
          .filteredOn(finding -> finding.get("rule").asText().equals(rule))
          .extracting(
              finding -> finding.get("process").asLong(),
              finding -> finding.has("processes"),
              finding -> finding.get("caller").asText().replaceFirst("\\.\\w+:", ":"))
          .containsExactly(
              tuple(faulty.pid(), false, Faults.class.getName() + ":" + markedLine(rule)));
      assertThat(gate(rule, faulty).exitCode()).isOne();
      gate(rule, fixed).succeeded();
    }
  }

  private Output gate(String rule, Running program) {
    return Build.hiptrace("findings", "--fail-on", rule, "--process", program.pid(), folder);
  }

  @Test
  void theTimeOfKernelsIsNotAtStakeInTheCopiesThatWaitForThem() throws IOException {
    try (Running running = start("read-backs", true)) {
      List<JsonNode> findings = findings(running);

      assertThat(findings)
          .extracting(finding -> finding.get("rule").asText())
          .contains("round-trip-per-launch", "tiny-copies");
      assertThat(findings)
          .filteredOn(finding -> finding.get("rule").asText().equals("tiny-copies"))
          .allMatch(
              finding ->
                  finding.get("timeNs").asLong() < Faults.READ_BACKS * Faults.KERNEL_US * 1000 / 4);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"clean", "paused-before-free", "thread-paused-for-free"})
  void findsNothing(String program) throws IOException {
    try (Running running = start(program, false)) {
      assertThat(findings(running)).isEmpty();
    }
  }
}
