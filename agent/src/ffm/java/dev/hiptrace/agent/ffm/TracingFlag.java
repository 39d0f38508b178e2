package dev.hiptrace.agent.ffm;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;

/** The probe's own word for whether tracing is on, read without a call. */
final class TracingFlag {
  private static final MemorySegment FLAG = find();

  private TracingFlag() {}

  private static MemorySegment find() {
    long pointer = Linking.ACCESS.find("hiptrace_tracing").address();
    return Linking.ACCESS.memory(
        Linking.ACCESS.memory(pointer, Long.BYTES).get(JAVA_LONG, 0), Integer.BYTES);
  }

  /** A stale answer does no harm: the probe can do without Java's help. */
  static boolean isOn() {
    return FLAG.get(JAVA_INT, 0) != 0;
  }
}
