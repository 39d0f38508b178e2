package dev.hiptrace.junit;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** JVMs whose traces cannot show what an assertion needs. */
class DoubtsTest {
  @TempDir Path folder;

  private String agent(String options) {
    return "-javaagent:../target/hiptrace/lib/hiptrace-agent.jar=out=" + folder + "," + options;
  }

  private List<String> outcomes(String... flags) throws Exception {
    Path log = folder.resolve("log");
    ProcessBuilder builder =
        new ProcessBuilder(
            System.getProperty("java.home") + "/bin/java",
            "-XX:TieredStopAtLevel=1",
            "--enable-native-access=ALL-UNNAMED");
    builder.command().addAll(List.of(flags));
    builder
        .command()
        .addAll(List.of("-cp", System.getProperty("java.class.path"), Doubts.class.getName()));
    Process jvm = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      assertThat(jvm.waitFor(3, MINUTES) && jvm.exitValue() == 0)
          .as(Files.readString(log))
          .isTrue();
    } finally {
      jvm.destroyForcibly();
    }
    return Files.readAllLines(log).stream().filter(line -> !line.startsWith("hiptrace: ")).toList();
  }

  private static void assertNoneCanTell(List<String> outcomes, String why) {
    assertThat(outcomes).endsWith("capture: passes").hasSize(6);
    assertThat(outcomes.subList(0, 5))
        .allSatisfy(line -> assertThat(line).contains(": Cannot tell ", why));
  }

  @Test
  void withoutTheAgentACaptureFails() throws Exception {
    assertThat(outcomes("-DnoGpu=true"))
        .singleElement()
        .asString()
        .contains("capture: This JVM is not being traced", "-javaagent:");
  }

  @Test
  void whileTracingIsPausedACaptureFails() throws Exception {
    assertThat(outcomes(agent("start=paused"), "-DnoGpu=true"))
        .singleElement()
        .asString()
        .contains("capture: The trace", "paused");
  }

  @Test
  void afterRecordsWereDroppedNothingPasses() throws Exception {
    assertNoneCanTell(outcomes(agent("bufferSize=1m"), "-Dmarks=2000000"), "overflow=wait");
  }

  @Test
  void withSomeFunctionsLeftOutNothingPasses() throws Exception {
    assertNoneCanTell(outcomes(agent("api=hipSet*")), "api=");
  }

  @Test
  void withNoSignOfAGpuRuntimeNothingPasses() throws Exception {
    assertNoneCanTell(outcomes(agent("overflow=wait"), "-DnoGpu=true"), "no call of HIP or CUDA");
  }

  @Test
  void withoutOpsOnlyWhatCallsShowPasses() throws Exception {
    assertThat(outcomes(agent("domains=api,ranges")))
        .extracting(line -> line.replaceFirst("(Cannot tell).*", "$1"))
        .containsExactly(
            "bytes: Cannot tell",
            "finding: Cannot tell",
            "launches: passes",
            "leaks: passes",
            "syncs: passes",
            "capture: passes");
  }
}
