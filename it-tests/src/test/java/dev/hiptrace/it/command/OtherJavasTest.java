package dev.hiptrace.it.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.it.harness.App;
import dev.hiptrace.it.harness.Build;
import dev.hiptrace.it.harness.Needs;
import dev.hiptrace.it.harness.Output;
import dev.hiptrace.it.harness.Recorded;
import dev.hiptrace.it.harness.Running;
import dev.hiptrace.it.portable.Training;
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
import org.junit.jupiter.params.provider.ValueSource;

/** The built command on JDK 17, and on a runtime that has few modules. */
class OtherJavasTest {
  private static final Path HIPTRACE = Build.DIST.resolve("bin/hiptrace");

  @TempDir static Path shared;
  private static Path job;
  private static Output jlink;

  @TempDir Path folder;

  @BeforeAll
  static void prepare() throws IOException {
    job = Samples.job(shared.resolve("job"));
    Path runtime = shared.resolve("runtime");
    jlink =
        Output.of(Build.JDK.resolve("bin/jlink"), "--add-modules", "java.sql", "--output", runtime);
  }

  private static Path trimmed() {
    Needs.require(jlink.exitCode() == 0, "a JDK that jlink can trim");
    return shared.resolve("runtime");
  }

  private static Output on(Path java, Object... arguments) {
    return Output.of(
        Stream.concat(
                Stream.of("env", "JAVA_HOME=" + java, Build.QUICK_START, HIPTRACE),
                Stream.of(arguments))
            .toArray());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--help",
        "summary --all JOB",
        "findings JOB",
        "replay JOB",
        "replay --follow --format jsonl JOB/stored",
        "diff --format json JOB JOB",
        "doctor JOB"
      })
  void jdk17PrintsWhatTheNewestJdkPrints(String command) {
    Object[] arguments = command.replace("JOB", job.toString()).split(" ", -1);

    assertThat(on(Build.jdk(17), arguments)).isEqualTo(on(Build.JDK, arguments).succeeded());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "report",
        "export --format perfetto",
        "export --format sqlite",
        "export --format csv"
      })
  void jdk17AndATrimmedRuntimeWriteFiles(String command) {
    for (Path java : List.of(Build.jdk(17), trimmed())) {
      Path file = folder.resolve(java.getFileName());
      List<Object> arguments = new ArrayList<>(List.of(command.split(" ", -1)));
      arguments.addAll(List.of("--output", file, job));

      assertThat(on(java, arguments.toArray()).succeeded().stderr().lines())
          .allMatch(line -> line.startsWith("hiptrace: "));
      assertThat(file).exists();
    }
  }

  @Test
  void kernelsAreDemangledOnJdk17AndOnATrimmedRuntime() {
    for (Path java : List.of(Build.jdk(17), trimmed())) {
      assertThat(on(java, "summary", "--all", job).succeeded().stdout())
          .contains(Samples.DEMANGLED);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"topology", "bandwidth -s 0 -d 1", "latency 5 --format json"})
  void onJdk17ADeviceToolSaysInOneLineWhatItNeeds(String command) {
    // The launcher would find this machine's JDK 25.
    List<Object> words =
        new ArrayList<>(
            List.of(
                Build.jdk(17).resolve("bin/java"),
                "-cp",
                Build.DIST + "/lib/cli/*",
                "dev.hiptrace.replay.Main"));
    words.addAll(List.of(command.split(" ", -1)));
    Output output = Output.of(words.toArray());

    assertThat(output.exitCode()).isEqualTo(4);
    assertThat(output.stdout()).isEmpty();
    assertThat(output.stderr()).hasLineCount(1).contains("needs Java 22 or later, and this is 17");
  }

  @Test
  void aDeviceToolPassesOverAJava17InJavaHome() {
    String path = "PATH=" + Build.JDK.resolve("bin") + ":" + System.getenv("PATH");
    Output output =
        Output.of(
            Build.SIMULATE,
            "env",
            "GPU_RUNTIME=hip",
            "JAVA_HOME=" + Build.jdk(17),
            path,
            HIPTRACE,
            "topology");

    assertThat(output.succeeded().stdout()).contains("0000:01:00.0");
  }

  @Test
  void onJdk17DoctorFindsTheGpusAndAcceptsJava8ForTheAgent() {
    String path = "PATH=" + Build.jdk(8).resolve("bin") + ":" + System.getenv("PATH");
    Output output =
        Output.of(
            Build.SIMULATE,
            "env",
            "GPU_RUNTIME=hip",
            "JAVA_HOME=" + Build.jdk(17),
            path,
            HIPTRACE,
            "doctor");

    assertThat(output.succeeded().stdout())
        .containsPattern("ok +Java 17")
        .containsPattern("ok +java on PATH is 1\\.8")
        .containsPattern("ok +HIP \\d\\.\\d, on simulated GPUs")
        .containsPattern("ok +GPU 0: .+ at 0000:01:00.0");
  }

  @Test
  void jdk17AttachesAndATrimmedRuntimeSaysInOneLineWhyItCannot() {
    try (Running app = App.of(folder, Steady.class).start()) {
      app.awaitOutput("running");
      Output refused = on(trimmed(), "attach", app.pid(), "status");

      assertThat(refused.exitCode()).isEqualTo(4);
      assertThat(refused.stderr()).hasLineCount(1).contains("needs the module jdk.attach");
      assertThat(on(Build.jdk(17), "attach", app.pid(), "status").succeeded().stdout())
          .contains("tracing");
    }
  }

  @Test
  void jdk17SendsNoSignalToAJvmThatWouldDieOfIt() {
    try (Running app =
        App.of(folder, Steady.class)
            .flags("-Xrs", "-XX:+DisableAttachMechanism", "-XX:-UsePerfData")
            .start()) {
      app.awaitOutput("running");

      assertThat(on(Build.jdk(17), "attach", app.pid(), "status").stderr())
          .hasLineCount(1)
          .contains("does not allow it");
      app.await().succeeded();
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {8, 11})
  void jdk17RunsAnOlderJvmTraced(int release) {
    Path out = folder.resolve("it's my traces");
    Output output =
        Output.of(
            Build.SIMULATE,
            "env",
            "TEST_KERNELS=" + Build.kernels(),
            "JAVA_HOME=" + Build.jdk(17),
            HIPTRACE,
            "run",
            "--out",
            out,
            "--",
            Build.jdk(release).resolve("bin/java"),
            "-cp",
            System.getProperty("java.class.path"),
            Training.class.getName());

    assertThat(Recorded.of(output.succeeded(), out).kernels()).isNotEmpty();
  }

  @Test
  void runWarnsOfOptionsThatJava8WouldIgnore() {
    Output output =
        on(
            Build.jdk(17),
            "run",
            "--out",
            folder,
            "include=" + "a".repeat(1024),
            "--",
            Build.jdk(8).resolve("bin/java"),
            "-version");

    assertThat(output.succeeded().stderr())
        .contains("Java 8 will ignore")
        .doesNotContain("Picked up");
  }

  @Test
  void theScriptTakesItsOwnRuntimeUnlessJavaHomeIsNewEnough() throws IOException {
    Path script = Files.createDirectory(folder.resolve("bin")).resolve("hiptrace");
    Files.copy(HIPTRACE, script);
    Files.createSymbolicLink(folder.resolve("lib"), Build.DIST.resolve("lib"));
    Files.createSymbolicLink(folder.resolve("runtime"), trimmed());

    assertThat(Output.of("env", "JAVA_HOME=" + Build.jdk(8), script, "doctor").stdout())
        .contains(" in " + trimmed().toRealPath() + " runs this command");
    assertThat(Output.of("env", "JAVA_HOME=" + Build.jdk(17), script, "doctor").stdout())
        .containsPattern("ok +Java 17");
  }
}
