package dev.hiptrace.trace;

import java.util.OptionalLong;

/** Records that are missing from a trace. */
public final class Lost implements TraceRecord {
  /** Why records are missing. */
  public enum Cause {
    /** The application made them faster than they could be written. */
    BUFFER_FULL,
    /** The runtime had not reported the work as finished when the JVM exited. */
    NEVER_REPORTED,
    /** The GPU runtime dropped them. */
    DROPPED_BY_RUNTIME,
    /** The GPU runtime was in use before the agent could hook it. */
    BEFORE_HOOK,
    /** Tracing ended before the application did; a {@link Notice} says why. */
    CUT_SHORT,
    /** The oldest records were deleted to keep the trace within its size. */
    AGED_OUT,
    /** The trace's files were damaged after they were written. */
    DAMAGED
  }

  private final Cause cause;
  private final OptionalLong count;
  private final OptionalLong untilNs;

  Lost(Cause cause, OptionalLong count) {
    this(cause, count, OptionalLong.empty());
  }

  Lost(Cause cause, OptionalLong count, OptionalLong untilNs) {
    this.untilNs = untilNs;
    this.cause = cause;
    this.count = count;
  }

  /** Why records are missing. */
  public Cause cause() {
    return cause;
  }

  /** How many; empty for a gap of unknown size. */
  public OptionalLong count() {
    return count;
  }

  /**
   * For {@link Cause#AGED_OUT}, a time by which all these records had ended. The trace may still
   * have others from before it, such as a quiet thread's.
   */
  public OptionalLong untilNs() {
    return untilNs;
  }
}
