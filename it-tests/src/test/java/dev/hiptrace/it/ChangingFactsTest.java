package dev.hiptrace.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.it.harness.App;
import dev.hiptrace.it.harness.Recorded;
import dev.hiptrace.it.portable.Swapping;
import dev.hiptrace.it.programs.Renames;
import dev.hiptrace.it.programs.Rewritten;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.Frame;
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
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What can change while a program runs is not kept from its first sight. */
class ChangingFactsTest {
  @TempDir Path folder;

  private static Object value(ApiCall call) {
    return Recorded.arguments(call).get("value");
  }

  /** A program that is its own agent, and may redefine classes. */
  private App swapping(Class<?> main, Object... arguments) throws IOException {
    Path agent = folder.resolve("swap.jar");
    String manifest =
        "Manifest-Version: 1.0\nCan-Redefine-Classes: true\nPremain-Class: "
            + main.getName()
            + "\n";
    new JarOutputStream(
            Files.newOutputStream(agent),
            new Manifest(new ByteArrayInputStream(manifest.getBytes(UTF_8))))
        .close();
    return App.of(folder, main, arguments).plainJvm().flags("-javaagent:" + agent);
  }

  /** Each value of a call, with the line that the trace has for it. */
  private Stream<String> exactLinesOfModel(Object... lines) throws IOException {
    return swapping(Rewritten.class, lines).trace().calls("hipMemset").stream()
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

  @ParameterizedTest
  @ValueSource(ints = {8, 17, 25})
  void aHotSwapIsNeverUndone(int release) throws IOException {
    Recorded run = swapping(Swapping.class).jdk(release).trace();

    assertThat(run.output().stdout()).contains("before: new code, during: new code");
    assertThat(run.kernels().stream().flatMap(op -> Recorded.frames(op).stream()))
        .filteredOn(frame -> frame.className().startsWith(Swapping.class.getName() + "$"))
        .extracting(Frame::methodName)
        .containsExactlyInAnyOrder("first", "second", "first", "lambda$transform$0");
    assertThat(run.notices()).noneMatch(text -> text.contains("not instrumented"));
  }

  @Test
  void inlinedCodeHasTheLineThatInlinedIt() throws IOException {
    assertThat(exactLinesOfModel(899, 901, 904, 905))
        .containsExactly("899 at 899", "901 at 13", "904 at 17", "905 at 905");
  }
}
