package dev.hiptrace.trace;

import dev.hiptrace.trace.encoding.Flag;

/**
 * The time for which a thread had a {@linkplain #context context} or an id of the application's. It
 * has no path. Spans nest as their contexts do, and each has all that was open. There is none for a
 * context that no other record has, or that was never closed.
 */
public final class ContextSpan extends ThreadRecord {
  ContextSpan(long[] fields, Definitions definitions) {
    super(fields, definitions);
  }

  /** Whether this is a task that took the context along from where it was submitted. */
  public boolean handedOver() {
    return has(Flag.HANDED_OVER);
  }
}
