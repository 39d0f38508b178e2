package dev.hiptrace.trace.encoding;

/** The bits of {@link Field#FLAGS}. */
public enum Flag {
  PATH_EXACT,
  WALKED,
  HAS_EXTERNAL_ID,
  HAS_RESULT,
  HAS_ARGUMENTS,
  AWAITS_OP,
  PAGEABLE,
  PINNED,
  VIRTUAL_THREAD,
  AUTOMATIC,
  /** The runtime reported the op as ending before it began. */
  NO_DURATION,
  /** The path, ranges and id are those of the Java thread that waited for this thread. */
  FOR_WAITING_THREAD,
  /** This thread is not Java's, and several Java threads could have asked for its work. */
  SEVERAL_WAITING_THREADS,
  CAPTURE_PATH_EXACT,
  /** The agent waited for this launch, and the wait failed. */
  FAULTED,
  /** The sampled thread has called a GPU runtime. */
  FEEDS_GPU,
  /** This range is the time for which a context or an id was open. */
  CONTEXT_SPAN,
  /** That span is a task's. */
  HANDED_OVER;

  public long bit() {
    return 1L << ordinal();
  }
}
