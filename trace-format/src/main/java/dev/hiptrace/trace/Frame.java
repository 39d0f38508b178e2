package dev.hiptrace.trace;

import dev.hiptrace.trace.encoding.StoredFrame;

/**
 * One line of one Java method.
 *
 * @param className as {@link Class#getName} spells it
 * @param methodName the method's name
 * @param line zero where none is known
 */
public record Frame(String className, String methodName, int line) {
  static Frame of(StoredFrame stored) {
    return new Frame(stored.className(), stored.methodName(), stored.line());
  }

  StoredFrame stored() {
    return new StoredFrame(className, methodName, line);
  }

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
