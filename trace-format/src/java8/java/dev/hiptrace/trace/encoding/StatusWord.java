package dev.hiptrace.trace.encoding;

/** The 64-bit words of the {@code status} file, which is mapped so that it outlives a crash. */
public enum StatusWord {
  MAGIC,
  VERSION,
  /** Not zero once tracing has ended in an orderly way. */
  ENDED,
  START_NS,
  /** When the drain last ran. */
  LAST_SEEN_NS,
  /** Zero while paused. */
  WINDOW_BEGIN_NS,
  /** Records committed to queues, including queues since deleted. */
  RECORDS_QUEUED,
  LOST_BUFFER_FULL,
  LOST_NEVER_REPORTED,
  /** Records that the GPU runtime says it dropped. */
  LOST_BY_RUNTIME,
  /** Not zero if a runtime was in use before it was hooked. */
  GAP_BEFORE_HOOK,
  /** Not zero if tracing ended early, or another tracer took over. */
  GAP_CUT_SHORT,
  UNBALANCED_POPS,
  /** Only version 1 writes it: one count for all that the words {@code LEFT_OUT_*} tell apart. */
  TABLE_OVERFLOWS,
  OPS_WITHOUT_CALL,
  /** Whole entries in the {@code definitions} file, by which a reader notices a cut. */
  DEFINITIONS,
  /** Chunks in the {@code rings} file, likewise. */
  CHUNKS,
  LEFT_OUT_NAMES,
  LEFT_OUT_PATHS,
  LEFT_OUT_NESTINGS,
  LEFT_OUT_NOTICES,
  LEFT_OUT_PUSHED_RANGES,
  LEFT_OUT_STARTED_RANGES,
  LEFT_OUT_EXTERNAL_IDS,
  LEFT_OUT_NVTX_STRINGS,
  LEFT_OUT_PAUSED_THREADS,
  LEFT_OUT_ALLOCATIONS,
  /** Ops that the runtime reported as ending before they began. */
  OPS_WITHOUT_DURATION,
  LEFT_OUT_SAMPLES,
  LEFT_OUT_SAMPLE_PATHS,
  LEFT_OUT_COUNTER_SAMPLES,
  LEFT_OUT_CONTEXTS,
  LEFT_OUT_CONTEXT_ENDS,
  LEFT_OUT_CONTEXTS_IN_USE,
  LEFT_OUT_HAND_OVERS;

  public int offset() {
    return ordinal() * Long.BYTES;
  }
}
