package dev.hiptrace.it.generated;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.it.harness.App;
import dev.hiptrace.it.harness.Build;
import dev.hiptrace.it.harness.Output;
import dev.hiptrace.it.harness.Recorded;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.Frame;
import dev.hiptrace.trace.Trace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * No path that is marked exact differs from the program's own view of its stack. The properties
 * {@code programs.seed} and {@code programs.calls} choose other programs and longer runs, and
 * {@code programs.agent} another build to compare with.
 */
class GeneratedProgramsTest {
  private static final int CALLS = Integer.getInteger("programs.calls", 60_000);

  @TempDir Path folder;

  private final Map<Integer, List<String>> truths = new HashMap<>();
  private final Set<String> wrong = new TreeSet<>();
  private long calls;
  private long exact;
  private long walked;

  @ParameterizedTest
  @ValueSource(ints = {8, 11, 17, 21, 25})
  void noExactPathIsWrong(int release) throws IOException {
    long seed = Long.getLong("programs.seed", 0) + release;
    boolean usesFfm = release >= 22;
    Path source =
        Files.writeString(
            folder.resolve("Generated.java"), new ProgramWriter(seed, usesFfm).write());
    String[] options = {"-Xlint:-options", "--release", "" + release, source.toString()};
    assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, options)).isZero();

    String classes = folder + ":" + System.getProperty("java.class.path");
    Output output =
        new App(folder, List.of("-cp", classes, "Generated", "" + CALLS))
            .plainJvm()
            .jdk(release)
            .agent(Path.of(System.getProperty("programs.agent", Build.AGENT.toString())))
            .flags("-Djni.library=" + Build.library("leaves", "leaves"))
            .run()
            .succeeded();
    output
        .stdout()
        .lines()
        .map(line -> List.of(line.split(" ")))
        .forEach(
            words -> truths.put(Integer.valueOf(words.getFirst()), words.subList(1, words.size())));
    Trace.find(folder.resolve("hiptrace-out"))
        .getFirst()
        .scan(
            record -> {
              if (record instanceof ApiCall call) {
                check(call);
              }
            });

    System.out.printf(
        "JDK %d, seed %d: %d calls from %d stacks, %d exact, %d walked, %d kinds wrong%n",
        release, seed, calls, truths.size(), exact, walked, wrong.size());
    assertThat(wrong.stream().limit(3)).isEmpty();
    assertThat(calls).isGreaterThanOrEqualTo(CALLS);
    assertThat(exact - walked).as("exact without a walk").isGreaterThan(calls / 10);
  }

  private void check(ApiCall call) {
    calls++;
    walked += call.walked() ? 1 : 0;
    if (call.pathExact()) {
      exact++;
      List<String> truth = truths.get(((Number) Recorded.arguments(call).get("value")).intValue());
      List<Frame> path = Recorded.frames(call);
      if (path.size() != truth.size()
          || !IntStream.range(0, path.size()).allMatch(i -> agree(truth.get(i), path.get(i)))) {
        wrong.add("true " + truth + "\nexact " + path);
      }
    }
  }

  /** The JVM forgets the line of a frame that ran while its class was retransformed. */
  private static boolean agree(String truth, Frame frame) {
    return truth.equals(frame.method() + ":" + frame.line()) || truth.equals(frame.method() + ":0");
  }
}
