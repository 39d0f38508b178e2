package dev.hiptrace.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.it.harness.App;
import dev.hiptrace.it.harness.Recorded;
import dev.hiptrace.it.programs.Renames;
import dev.hiptrace.it.programs.Rewritten;
import dev.hiptrace.trace.ApiCall;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What can change while a program runs is not kept from its first sight. */
class ChangingFactsTest {
  @TempDir Path folder;

  private static Object value(ApiCall call) {
    return Recorded.arguments(call).get("value");
  }

  /** Each value of a call, with the line that the trace has for it. */
  private Stream<String> exactLinesOfModel(Object... lines) throws IOException {
    Path agent = folder.resolve("swap.jar");
    String manifest =
        "Manifest-Version: 1.0\nCan-Redefine-Classes: true\nPremain-Class: "
            + Rewritten.class.getName()
            + "\n";
    new JarOutputStream(
            Files.newOutputStream(agent),
            new Manifest(new ByteArrayInputStream(manifest.getBytes(UTF_8))))
        .close();
    return App.of(folder, Rewritten.class, lines)
        .flags("-javaagent:" + agent)
        .trace()
        .calls("hipMemset")
        .stream()
        .filter(ApiCall::pathExact)
        .map(call -> value(call) + " at " + Recorded.frames(call).get(1).line())
        .distinct();
  }

  @Test
  void callsHaveTheNameThatTheirThreadHadThen() {
    Recorded run = App.of(folder, Renames.class).trace();

    assertThat(run.calls("hipMemset")).hasSize(3 * Renames.BUSY_CALLS + 4);
    assertThat(
            run.calls("hipMemset").stream()
                .map(call -> value(call) + " in " + call.thread().orElseThrow())
                .distinct())
        .containsExactlyInAnyOrderElementsOf(
            IntStream.range(0, 7).mapToObj(job -> job + " in job " + job).toList());
  }

  @Test
  void linesFollowEachHotSwap() throws IOException {
    assertThat(exactLinesOfModel(100, 200, 300))
        .containsExactly("100 at 100", "200 at 200", "300 at 300");
  }

  @Test
  void inlinedCodeHasTheLineThatInlinedIt() throws IOException {
    assertThat(exactLinesOfModel(899, 901, 904, 905))
        .containsExactly("899 at 899", "901 at 13", "904 at 17", "905 at 905");
  }
}
