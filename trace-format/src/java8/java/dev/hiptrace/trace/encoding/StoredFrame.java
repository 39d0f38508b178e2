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

  boolean isInMethodOf(StoredFrame other) {
    return methodName.equals(other.methodName) && className.equals(other.className);
  }

  boolean isAt(StoredFrame other) {
    return line == other.line && isInMethodOf(other);
  }

  String method() {
    return className + "." + methodName;
  }
}
