package dev.hiptrace.agent.ffm;

import dev.hiptrace.hooks.HiptraceHooks;

/**
 * What is done before each downcall of one native function. Threads share the counters without a
 * lock: a lost update costs one more check.
 */
final class Target {
  /** The checks cost more than a cheap downcall, so a function that is called often sheds them. */
  private static final int CHECKED_CALLS = 10_000;

  private final long address;
  private final boolean annotated;

  /** Any earlier native call may have loaded a GPU runtime. */
  private int discoveriesLeft;

  /** Counts down only until a critical downcall of the function has reached a GPU. */
  private int preparationsLeft;

  Target(long address, boolean isHip, boolean critical, boolean annotated) {
    this.address = address;
    this.annotated = annotated;
    discoveriesLeft = isHip ? 0 : CHECKED_CALLS;
    preparationsLeft = critical ? CHECKED_CALLS : 0;
  }

  void before() {
    if (discoveriesLeft > 0) {
      discoveriesLeft--;
      HiptraceHooks.discover();
    }
    if (annotated) {
      HiptraceHooks.beginAnnotated(address);
    } else if (preparationsLeft > 0
        && TracingFlag.isOn()
        && HiptraceHooks.prepareCritical(address) == 0) {
      preparationsLeft--;
    }
  }
}
