package dev.hiptrace.replay;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/** Programs that a test needs, and that an ordinary user's machine may lack. */
public final class Programs {
  private Programs() {}

  /** The first on PATH with one of these names. Ends the test if there is none. */
  public static Path find(String... names) {
    return Stream.of(System.getenv("PATH").split(":", -1))
        .flatMap(folder -> Stream.of(names).map(name -> Path.of(folder, name)))
        .filter(Files::isExecutable)
        .findFirst()
        .orElseGet(() -> leaveTestOut(names[0]));
  }

  /** {@code ./dev test} gathers such lines, and in CI fails for them. */
  private static Path leaveTestOut(String program) {
    StackWalker.StackFrame test =
        StackWalker.getInstance()
            .walk(
                frames ->
                    frames
                        .filter(f -> f.getClassName().endsWith("Test"))
                        .reduce((inner, outer) -> outer))
            .orElseThrow();
    String line =
        test.getClassName() + "." + test.getMethodName() + " needs " + program + " on PATH";
    System.err.println("Not run: " + line);
    return Assumptions.abort(line);
  }
}
