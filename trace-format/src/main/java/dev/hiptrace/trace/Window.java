package dev.hiptrace.trace;

/** A time in which tracing was on. A trace that was never paused has one. */
public final class Window extends TimedRecord {
  Window(long[] fields, Definitions definitions) {
    super(fields, definitions);
  }
}
