package dev.hiptrace.trace;

/**
 * One line of one Java method.
 *
 * @param className as {@link Class#getName} spells it
 * @param methodName the method's name
 * @param line zero where none is known
 */
public record Frame(String className, String methodName, int line) {
  /** Returns {@code com.acme.Model.forward}. */
  public String method() {
    return className + "." + methodName;
  }

  /** Returns {@code com.acme.Model.forward:88}. */
  @Override
  public String toString() {
    return line > 0 ? method() + ":" + line : method();
  }
}
