package dev.hiptrace.trace.encoding;

/** One line of one Java method, as a {@link DefinitionKind#FRAME} entry holds it. */
public final class StoredFrame {
  private final String className;
  private final String methodName;
  private final int line;

  public StoredFrame(String className, String methodName, int line) {
    this.className = className;
    this.methodName = methodName;
    this.line = line;
  }

  public String className() {
    return className;
  }

  public String methodName() {
    return methodName;
  }

  /** Zero where none is known. */
  public int line() {
    return line;
  }

  String method() {
    return className + "." + methodName;
  }
}
