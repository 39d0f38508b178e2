package dev.hiptrace.it.harness;

import org.junit.jupiter.api.Assumptions;

/** For tests that need what an ordinary user's machine may lack. */
public final class Needs {
  private Needs() {}

  /** Ends the test unless it has what it needs. {@code ./dev test} gathers the lines printed. */
  public static void require(boolean available, String what) {
    if (available) {
      return;
    }
    StackWalker.StackFrame test =
        StackWalker.getInstance().walk(frames -> frames.filter(Needs::isOfTest).toList()).getLast();
    String line = test.getClassName() + "." + test.getMethodName() + " needs " + what;
    System.err.println("Not run: " + line);
    Assumptions.abort(line);
  }

  private static boolean isOfTest(StackWalker.StackFrame frame) {
    return frame.getClassName().endsWith("Test") || frame.getClassName().endsWith("Check");
  }

  public static void strace() {
    require(Output.of("sh", "-c", "strace true").exitCode() == 0, "strace, and leave to use it");
  }
}
