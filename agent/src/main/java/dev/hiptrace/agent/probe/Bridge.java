package dev.hiptrace.agent.probe;

import java.nio.ByteBuffer;

/**
 * Calls the functions of {@code entry/exports.c}, which take and return 64-bit words. Their names
 * are given without {@code hiptrace_}. Any thread may call.
 */
public interface Bridge {
  long call(String function, long first, long second);

  /** Passes the address of a copy of the data, which lasts as long as the call, and its length. */
  long call(String function, byte[] data);

  /** A view of the probe's own memory. */
  ByteBuffer memory(long address, int sizeBytes);
}
