package dev.hiptrace.trace;

/** Something that a reader of the trace should know, such as a class that was not instrumented. */
public final class Notice implements TraceRecord {
  private final String text;

  Notice(String text) {
    this.text = text;
  }

  /** One sentence, for people. */
  public String text() {
    return text;
  }
}
