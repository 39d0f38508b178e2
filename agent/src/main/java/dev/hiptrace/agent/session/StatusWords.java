package dev.hiptrace.agent.session;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.hiptrace.agent.probe.Probe;
import dev.hiptrace.trace.encoding.StatusWord;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;

/** The {@code status} file's words, which the probe shares. */
final class StatusWords {
  private static final VarHandle WORD = JAVA_LONG.varHandle();
  private static final MemorySegment STATUS = Probe.status();

  private StatusWords() {}

  static long get(StatusWord word) {
    return read(STATUS, word.offset());
  }

  static void set(StatusWord word, long value) {
    WORD.setVolatile(STATUS, (long) word.offset(), value);
  }

  /** Reads a word that the probe writes, and nothing after it sooner. */
  static long read(MemorySegment shared, long offsetBytes) {
    return (long) WORD.getVolatile(shared, offsetBytes);
  }
}
