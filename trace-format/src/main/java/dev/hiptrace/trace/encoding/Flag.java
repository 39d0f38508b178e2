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
  NO_DURATION;

  public long bit() {
    return 1L << ordinal();
  }
}
