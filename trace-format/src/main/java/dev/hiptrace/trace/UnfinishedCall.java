package dev.hiptrace.trace;

/** A call that a thread was still in when the process died. */
public final class UnfinishedCall extends ThreadRecord {
  private final String name;

  UnfinishedCall(String name, long[] fields, Definitions definitions) {
    super(fields, definitions);
    this.name = name;
  }

  /** The function's name. */
  public String name() {
    return name;
  }
}
