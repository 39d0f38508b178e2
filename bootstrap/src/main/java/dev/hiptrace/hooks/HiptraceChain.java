package dev.hiptrace.hooks;

/**
 * Where a thread's chain of scopes is, in the probe's memory. An application can hold one, but can
 * neither make nor read it.
 */
public final class HiptraceChain {
  final long threadId;
  final long address;

  HiptraceChain(long threadId, long address) {
    this.threadId = threadId;
    this.address = address;
  }
}
