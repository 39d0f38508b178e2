package dev.hiptrace.it.safety;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.it.harness.App;
import dev.hiptrace.it.harness.Build;
import dev.hiptrace.it.harness.Output;
import dev.hiptrace.it.harness.Recorded;
import dev.hiptrace.it.harness.Running;
import dev.hiptrace.it.programs.Steady;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The archive with its own Java runtime, on a host that has no Java on its PATH. */
class BundledRuntimeTest {
  @TempDir static Path host;

  private static Path home() {
    return host.resolve("hiptrace");
  }

  private static Output hiptrace(Object... arguments) {
    List<Object> command =
        new ArrayList<>(List.of(Build.SIMULATE, "env", "-C", host, "-u", "JAVA_HOME"));
    command.addAll(List.of("PATH=" + host.resolve("tools"), home().resolve("bin/hiptrace")));
    command.addAll(List.of(arguments));
    return Output.of(command.toArray()).succeeded();
  }

  @BeforeAll
  static void unpackAndRecord() throws IOException {
    Output.of("tar", "-C", host, "-xzf", Build.ROOT.resolve("target/hiptrace-with-runtime.tar.gz"))
        .succeeded();
    Path tools = Files.createDirectory(host.resolve("tools"));
    for (String tool : List.of("dirname", "readlink", "grep")) {
      String path = Output.of("sh", "-c", "command -v " + tool).succeeded().stdout().strip();
      Files.copy(Path.of(path), tools.resolve(tool));
    }
    hiptrace(
        "run",
        "--",
        home().resolve("runtime/bin/java"),
        "-cp",
        home().resolve("lib/cli") + "/*",
        "dev.hiptrace.examples.Transpose",
        3);
  }

  @Test
  void theCommandTakesTheArchivesRuntime() {
    assertThat(hiptrace("doctor").stdout()).contains(home().resolve("runtime").toString());
  }

  @Test
  void theArchiveHoldsNoLinks() throws IOException {
    try (Stream<Path> files = Files.walk(home())) {
      assertThat(files).noneMatch(Files::isSymbolicLink);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "summary --format json, matrixTranspose",
    "findings, Transpose.iteration",
    "replay, hipMemcpy",
    "diff hiptrace-out hiptrace-out, matrixTranspose",
    "generate-completion, _picocli_hiptrace",
    "topology, Simulated GPU",
    "bandwidth -m 1, GB/s",
    "latency 100, simulated"
  })
  void aCommandPrints(String line, String expected) {
    assertThat(hiptrace((Object[]) line.split(" ")).stdout()).contains(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "report",
        "export --format perfetto",
        "export --format sqlite",
        "export --format collapsed"
      })
  void aCommandWritesItsFile(String line, @TempDir Path folder) throws IOException {
    Path file = folder.resolve("written");
    hiptrace(Stream.concat(Stream.of(line.split(" ")), Stream.of("--output", file)).toArray());

    assertThat(Files.readString(file, ISO_8859_1)).contains("matrixTranspose");
  }

  @Test
  void attachTracesARunningJvm(@TempDir Path folder) {
    try (Running app =
        App.of(folder, Steady.class).untraced().flags("-XX:+EnableDynamicAgentLoading").start()) {
      app.awaitOutput("running");
      hiptrace("attach", app.pid(), "start", "out=" + folder.resolve("out"));
      hiptrace("attach", app.pid(), "stop");

      assertThat(Recorded.of(app.await().succeeded(), folder.resolve("out")).kernels())
          .isNotEmpty();
    }
  }
}
