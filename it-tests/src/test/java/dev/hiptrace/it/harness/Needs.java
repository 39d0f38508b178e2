package dev.hiptrace.it.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import org.junit.jupiter.api.Assumptions;

/** For tests that need what an ordinary user's machine may lack. */
public final class Needs {
  private Needs() {}

  /** In CI a lack is a failure. Elsewhere {@code ./dev test} ends by naming what did not run. */
  public static void require(boolean available, String what) {
    if (available) {
      return;
    }
    StackWalker.StackFrame test =
        StackWalker.getInstance()
            .walk(frames -> frames.filter(frame -> frame.getClassName().endsWith("Test")).toList())
            .getLast();
    String line = test.getClassName() + "." + test.getMethodName() + " needs " + what;
    if (System.getenv("HIPTRACE_RUN_ALL_TESTS") != null) {
      throw new AssertionError(line);
    }
    System.err.println("Not run: " + line);
    try {
      Files.writeString(
          Build.ROOT.resolve("it-tests/target/not-run"),
          line + "\n",
          StandardOpenOption.CREATE,
          StandardOpenOption.APPEND);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Assumptions.abort(line);
  }
}
