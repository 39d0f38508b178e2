package dev.hiptrace.trace.encoding;

/**
 * The 64-bit words that start each chunk of the {@code rings} file. A thread's ring is the series
 * of chunks that it takes from this shared pool and the drain gives back.
 */
public enum ChunkWord {
  /** Counts up over all chunks ever taken; zero while this one is free. */
  SEQUENCE,
  /** Records written in the high half, their bytes in the low half. */
  PROGRESS,
  /** Not zero once the owner has moved on. */
  SEALED,
  /** The signature of the call that the owner is in, or zero; the next four describe that call. */
  CALL_SIGNATURE,
  CALL_BEGIN_NS,
  CALL_PATH,
  CALL_THREAD_ID,
  CALL_THREAD_NAME;

  public int offset() {
    return ordinal() * Long.BYTES;
  }
}
