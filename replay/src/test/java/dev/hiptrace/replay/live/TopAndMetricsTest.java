package dev.hiptrace.replay.live;

import static dev.hiptrace.replay.Recording.MS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.replay.Awkward;
import dev.hiptrace.replay.Output;
import dev.hiptrace.replay.Programs;
import dev.hiptrace.replay.Recording;
import dev.hiptrace.trace.encoding.DefinitionKind;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The two commands on traces that have ended. */
class TopAndMetricsTest {
  @TempDir Path folder;
  @TempDir Path scratch;

  /** Kernel number N takes N ms, and has a line of its own. */
  private void recordKernels(int count) throws IOException {
    try (Recording app = new Recording(folder)) {
      for (int i = 1; i <= count; i++) {
        app.thread(i, "thread-" + i).at("app.Main.main:" + i).launch("kernel" + i, i * MS);
      }
    }
  }

  private static String promtool(String metrics) throws IOException, InterruptedException {
    Process checker =
        new ProcessBuilder(Programs.find("promtool").toString(), "check", "metrics")
            .redirectErrorStream(true)
            .start();
    try (OutputStream in = checker.getOutputStream()) {
      in.write(metrics.getBytes(UTF_8));
    }
    return new String(checker.getInputStream().readAllBytes(), UTF_8) + checker.waitFor();
  }

  private static List<String> series(String metrics) {
    return metrics.lines().filter(line -> !line.startsWith("#")).toList();
  }

  @Test
  void prometheussCheckerAcceptsAwkwardNamesAndNonsense() throws Exception {
    Awkward.recordJob(folder);
    Awkward.recordNonsense(scratch, 1);

    String metrics = Output.ok("metrics", folder).out();

    assertThat(promtool(metrics)).isEqualTo("0");
    assertThat(promtool(Output.ok("metrics", scratch).out())).isEqualTo("0");
    assertThat(promtool(metrics.replace("\\\"", "\""))).contains("parsing error");
    assertThat(series(metrics))
        .contains(
            "hiptrace_simulated 1",
            "hiptrace_processes{state=\"finished\"} 2",
            "hiptrace_tracing{process=\"1@a\"} 0",
            "hiptrace_calls_total{process=\"1@../b\"} 9",
            "hiptrace_gpu_ops_total{process=\"1@a\",device=\"0\"} 6",
            "hiptrace_lost_records_total{process=\"1@a\",cause=\"bufferFull\"} 7",
            "hiptrace_kernel_ops_total{kernel=\"copy host to device\"} 2",
            "hiptrace_caller_gpu_seconds_total{caller=\"app.Model.step:14\"} 0.010000000")
        .extracting(line -> line.substring(0, line.lastIndexOf(' ')))
        .doesNotHaveDuplicates();
  }

  @Test
  void theManualListsEveryMetric() throws IOException {
    recordKernels(1);

    assertThat(series(Output.ok("metrics", folder).out()))
        .extracting(line -> "`" + line.split("[{ ]", -1)[0] + "`")
        .allMatch(Files.readString(Path.of("../docs/live.md"))::contains);
  }

  @Test
  void labelsPastTheCapShareOneSeries() throws IOException {
    recordKernels(100);

    assertThat(series(Output.ok("metrics", "--max-labels", "2", folder).out()))
        .filteredOn(line -> line.matches("hiptrace_(kernel_gpu|caller_ops).*"))
        .containsExactly(
            "hiptrace_kernel_gpu_seconds_total{kernel=\"kernel100\"} 0.100000000",
            "hiptrace_kernel_gpu_seconds_total{kernel=\"kernel99\"} 0.099000000",
            "hiptrace_kernel_gpu_seconds_total{kernel=\"(others)\"} 4.851000000",
            "hiptrace_caller_ops_total{caller=\"app.Main.main:100\"} 1",
            "hiptrace_caller_ops_total{caller=\"app.Main.main:99\"} 1",
            "hiptrace_caller_ops_total{caller=\"(others)\"} 98");
    assertThat(series(Output.ok("metrics", folder).out()))
        .filteredOn(line -> line.startsWith("hiptrace_kernel_ops_total"))
        .hasSize(51);
  }

  @Test
  void theFileIsReplacedUnderItsReadersAlsoBehindALink() throws IOException {
    recordKernels(1);
    Path file = Files.writeString(scratch.resolve("gpu.prom"), "old");
    Path link = Files.createSymbolicLink(scratch.resolve("link.prom"), file);

    try (InputStream reader = Files.newInputStream(file)) {
      assertThat(Output.ok("metrics", "--follow", "--output", link, folder).out()).isEmpty();
      assertThat(reader).hasContent("old");
    }

    assertThat(file).hasContent(Output.ok("metrics", folder).out());
    assertThat(link).isSymbolicLink();
    assertThat(scratch.toFile().list()).hasSize(2);
  }

  @Test
  void bothAreFilteredAndSaySo() throws IOException {
    recordKernels(3);

    assertThat(Output.ok("metrics", "--thread", "thread-2", folder).out())
        .startsWith("# Filtered: this is only what passes --thread thread-2.\n")
        .contains("hiptrace_gpu_busy_seconds_total{process=\"42@test-host\",device=\"0\"} 0.0020")
        .doesNotContain("kernel1", "kernel3");
    assertThat(Output.ok("top", "--from", "4ms", "--to", "5ms", folder).out())
        .contains("Filtered: ", "100.0%", "kernel3")
        .doesNotContain("kernel2");
  }

  @Test
  void whatWasNotRecordedIsUnknownAndNotZero() throws IOException {
    try (Recording app = new Recording(folder)) {
      app.trace.properties(DefinitionKind.PROCESS, "domains", "api");
      app.malloc(1);
    }

    assertThat(series(Output.ok("metrics", folder).out()))
        .noneMatch(line -> line.startsWith("hiptrace_gpu_busy"));
    assertThat(Output.ok("top", folder).out())
        .contains("narrowed by domains=api")
        .containsPattern("\n +- +- +1 ");
  }

  @Test
  void topPrintsTheTotalsOfAJobThatHasEndedAsPlainText() throws IOException {
    Awkward.recordJob(folder);
    Awkward.recordNonsense(scratch, 2);

    assertThat(Output.ok("top", "--top", "3", folder).out())
        .startsWith("Totals: 2 JVMs finished\n")
        .contains("simulated", "Lost 7 records each", "two\\nlines", "... and 3 more")
        .doesNotContain("\033");
    assertThat(Output.ok("top", scratch).out()).startsWith("Totals: 1 JVM finished\n");
  }

  @ParameterizedTest
  @CsvSource({
    "top, --interval, 1ms, not between 100ms and 1h",
    "top, --interval, 2, is not a time",
    "top, --count, 0, 1 or more",
    "top, --top, -1, 1 or more",
    "metrics, --max-labels, -1, from 0 to",
    "metrics, --output, ., is a folder"
  })
  void aBadOptionIsNamed(String command, String option, String value, String message)
      throws IOException {
    recordKernels(1);

    Output output = Output.of(command, option, value, folder);

    assertThat(output.exitCode()).isEqualTo(2);
    assertThat(output.err()).contains(message);
  }
}
