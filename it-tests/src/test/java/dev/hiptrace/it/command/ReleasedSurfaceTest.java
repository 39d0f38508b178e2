package dev.hiptrace.it.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.it.harness.Build;
import dev.hiptrace.it.harness.Output;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * What release 0.1.0 (commit 9d1b636) offered is still there; more may be. The lists hold for that
 * release's own build, and never change. {@link Surface#main} wrote those that have no comment.
 */
class ReleasedSurfaceTest {
  @TempDir static Path folder;
  private static Path job;

  @BeforeAll
  static void prepare() throws IOException {
    job = Samples.job(folder.resolve("job"));
  }

  private static List<String> released(String list) throws IOException {
    try (InputStream in = ReleasedSurfaceTest.class.getResourceAsStream("0.1.0/" + list)) {
      return new String(in.readAllBytes(), UTF_8)
          .lines()
          .filter(line -> !line.startsWith("#"))
          .toList();
    }
  }

  private static void assertNoneIsGone(String list, Set<String> present) throws IOException {
    assertThat(released(list))
        .isNotEmpty()
        .filteredOn(line -> !present.contains(line))
        .as("released, and now gone")
        .isEmpty();
  }

  @Test
  void everyPublicClassAndMemberIsStillThere() throws Exception {
    assertNoneIsGone("classes.txt", Surface.classes());
  }

  @Test
  void everyCommandAndFlagIsStillThere() throws IOException {
    assertNoneIsGone("flags.txt", Surface.flags());
  }

  @Test
  void everyJsonFieldIsStillThereWithItsType() throws IOException {
    assertNoneIsGone("json.txt", Surface.jsonFields(job));
  }

  static List<String> exitCodes() throws IOException {
    return released("exit-codes.txt");
  }

  @ParameterizedTest
  @MethodSource("exitCodes")
  void aCommandStillEndsWithItsExitCode(String line) {
    String[] codeAndArguments = line.split(" ", 2);
    Output output =
        Surface.hiptrace(
            codeAndArguments[1]
                .replace("JOB", job.toString())
                .replace("OUT", folder.resolve("out").toString()));

    assertThat(output.exitCode())
        .as(output.stderr())
        .isEqualTo(Integer.parseInt(codeAndArguments[0]));
  }

  static List<String> agentOptions() throws IOException {
    return released("agent-options.txt");
  }

  @ParameterizedTest
  @MethodSource("agentOptions")
  void theAgentStillTakesItsOptions(String options) {
    assertThat(complaintsAbout(options)).isEmpty();
  }

  @Test
  void anOptionOrValueThatIsGoneWouldShow() {
    assertThat(complaintsAbout("gone=on")).hasSize(1);
    assertThat(complaintsAbout("stacks=gone")).hasSize(1);
  }

  private static List<String> complaintsAbout(String options) {
    String agent = "-javaagent:" + Build.AGENT + "=" + options + ",out=" + folder.resolve("traces");
    Output output = Output.of(Build.JDK.resolve("bin/java"), agent, "-version").succeeded();
    return output.agentLines().stream().filter(line -> line.contains("Tracing is off")).toList();
  }
}
