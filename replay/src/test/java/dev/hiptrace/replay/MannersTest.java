package dev.hiptrace.replay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.replay.terminal.Progress;
import dev.hiptrace.trace.TraceBuilder;
import dev.hiptrace.trace.encoding.Layout;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MannersTest {
  private static final List<String> PRINTERS =
      List.of(
          "summary",
          "summary --all",
          "summary --format json",
          "findings",
          "memory",
          "memory --at end --format json",
          "memory --at failure",
          "replay",
          "replay --format jsonl",
          "doctor");
  private static final List<String> WRITERS =
      List.of(
          "report",
          "export --format perfetto",
          "export --format sqlite",
          "export --format collapsed",
          "export --format csv");

  @TempDir Path folder;
  @TempDir Path scratch;

  private Object[] command(String words, Object... more) {
    return Stream.concat(Stream.of(words.split(" ", -1)), Stream.of(more)).toArray();
  }

  private String runEverything() {
    WRITERS.forEach(words -> Output.ok(command(words, "--output", scratch.resolve(words), folder)));
    return PRINTERS.stream()
            .map(words -> Output.ok(command(words, folder)).out())
            .collect(joining())
        + Output.ok("diff", folder, folder).out();
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4})
  void nonsenseInEveryFieldBreaksNoCommand(long seed) throws IOException {
    Awkward.recordNonsense(folder, seed);
    assertThat(runEverything()).contains("fCOPY");
  }

  @Test
  void anEmptyTraceBreaksNoCommand() throws IOException {
    new TraceBuilder(folder, 1).close();
    assertThat(runEverything()).contains("No findings.");
  }

  @Test
  void namesCannotDriveTheTerminal() throws IOException {
    Awkward.recordJob(folder);
    assertThat(runEverything())
        .doesNotContain("\033", "two\nlines")
        .contains("two\\nlines", "行列の転置");
  }

  @Test
  void everyReportSaysSimulatedAndShowsTheLoss() throws IOException {
    Awkward.recordJob(folder);
    for (String words :
        List.of("summary", "findings", "memory", "replay", "doctor", "findings --format json")) {
      assertThat(Output.ok(command(words, folder)).out())
          .as(words)
          .contains("simulated", "Lost 7 records");
    }
    assertThat(Output.ok("diff", folder, folder).out()).contains("simulated", "Lost 7 records");
  }

  @Test
  void outputIsTheSameInEveryLocaleAndTimeZone() throws IOException {
    Awkward.recordJob(folder);
    String usual = runEverything() + Files.readString(scratch.resolve("report"));
    Locale locale = Locale.getDefault();
    TimeZone zone = TimeZone.getDefault();
    try {
      TimeZone.setDefault(TimeZone.getTimeZone(ZoneId.of("Asia/Kathmandu")));
      for (String tag : List.of("tr-TR", "ar-EG")) {
        Locale.setDefault(Locale.forLanguageTag(tag));
        assertThat(runEverything() + Files.readString(scratch.resolve("report"))).isEqualTo(usual);
      }
    } finally {
      Locale.setDefault(locale);
      TimeZone.setDefault(zone);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "summry, 2, Did you mean: hiptrace summary",
    "summary --from 5, 2, is not a time",
    "summary --from 2s --to 1s, 2, must come before",
    "summary --process 9, 2, the traces are of 42",
    "summary --context request, 2, is not KEY=VALUE",
    "summary --top 0, 2, 1 or more",
    "replay --speed 0, 2, above zero",
    "export --format xml, 2, 'xml'",
    "summary nowhere, 3, nowhere does not exist",
    "report --output /dev/full, 4, cannot write /dev/full"
  })
  void aMistakeGetsItsExitCodeAndAMessageOnStderr(String words, int exitCode, String message)
      throws IOException {
    new Recording(folder).close();
    Output output = Output.of(command(words, folder));

    assertThat(output.exitCode()).isEqualTo(exitCode);
    assertThat(output.err()).contains(message).doesNotContain("Exception", "\tat ");
    assertThat(output.out()).isEmpty();
  }

  @Test
  void oneBadTraceAmongGoodOnesIsLeftOutWithAWarning() throws IOException {
    Awkward.recordJob(folder);
    Files.writeString(folder.resolve("jvm4").resolve(Layout.STATUS_FILE), "foreign");
    Output output = Output.ok("summary", folder);

    assertThat(output.err()).contains("left out", "jvm4");
    assertThat(output.out()).contains("Process 1 on a");
    assertThat(Output.of("summary", folder.resolve("jvm4")).exitCode()).isEqualTo(3);
  }

  @Test
  void helpHasExamplesAndCompletionKnowsTheOptions() {
    for (String name :
        List.of("summary", "findings", "memory", "report", "replay", "export", "diff", "doctor")) {
      assertThat(Output.ok(name, "--help").out()).contains("Examples:\n  hiptrace " + name);
    }
    assertThat(Output.ok("--help").out()).contains("topology", "Exit codes");
    assertThat(Output.ok("--version").out()).startsWith("hiptrace ");
    assertThat(Output.ok("generate-completion").out()).contains("complete -F", "--fail-over");
  }

  @Test
  void longWorkDrawsABarAndErasesItAndShortWorkDoesNeither() {
    StringWriter terminal = new StringWriter();
    new Progress(new PrintWriter(terminal), "Reading", 1000).close();
    assertThat(terminal.toString()).isEmpty();

    try (Progress progress = new Progress(new PrintWriter(terminal), "Reading", 1 << 21)) {
      IntStream.range(0, 1 << 20).forEach(_ -> progress.countRecord());
    }
    assertThat(terminal.toString()).containsPattern("Reading +50%").endsWith(" \r");
  }

  @Test
  void aClosedPipeEndsQuietlyAndAFullDiskDoesNot() throws Exception {
    try (Recording app = new Recording(folder)) {
      IntStream.range(0, 20_000).forEach(_ -> app.launch("k", 1));
    }
    String java = ProcessHandle.current().info().command().orElseThrow();
    ProcessBuilder replay =
        new ProcessBuilder(
            java,
            "-cp",
            System.getProperty("java.class.path"),
            Main.class.getName(),
            "replay",
            folder.toString());

    Process piped = replay.start();
    assertThat(piped.inputReader(UTF_8).readLine()).startsWith("# Process");
    piped.getInputStream().close();
    assertThat(piped.getErrorStream()).isEmpty();
    assertThat(piped.waitFor()).isZero();

    Process full = replay.redirectOutput(Redirect.to(new File("/dev/full"))).start();
    assertThat(full.errorReader(UTF_8).lines())
        .singleElement()
        .asString()
        .contains("cannot write to standard output");
    assertThat(full.waitFor()).isEqualTo(4);
  }
}
