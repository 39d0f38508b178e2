package dev.hiptrace.agent.session;

import dev.hiptrace.agent.options.Options;
import dev.hiptrace.agent.probe.Probe;
import dev.hiptrace.trace.encoding.StatusWord;

/** Turns tracing on and off by the clock, counting from when the trace was opened. */
final class Schedule implements Runnable {
  private static final long TRIGGER_POLL_NS = 1_000_000;

  private final Options options;
  private final long startNs = System.nanoTime();
  private boolean cancelled;

  /** Where to carry on after a full heap. */
  private long pastPeriodsNs;

  Schedule(Options options) {
    this.options = options;
  }

  void start() {
    Probe.setTracing(!options.startPaused && options.delayNs == 0);
    if (options.delayNs > 0 || options.durationNs > 0) {
      AgentThreads.start("schedule", this);
    }
  }

  /** The user has taken over. */
  synchronized void cancel() {
    cancelled = true;
  }

  @Override
  public void run() {
    long beginNs = options.startPaused ? awaitTrigger() : startNs + options.delayNs + pastPeriodsNs;
    boolean goesOn = options.delayNs == 0 || switchAt(beginNs, true);
    while (goesOn && options.durationNs > 0 && switchAt(beginNs + options.durationNs, false)) {
      beginNs += options.periodNs;
      pastPeriodsNs += options.periodNs;
      goesOn = options.periodNs > 0 && switchAt(beginNs, true);
    }
  }

  private static long awaitTrigger() {
    while (StatusWords.get(StatusWord.WINDOW_BEGIN_NS) == 0) {
      AgentThreads.rest(TRIGGER_POLL_NS);
    }
    return System.nanoTime();
  }

  private boolean switchAt(long timeNs, boolean on) {
    while (System.nanoTime() - timeNs < 0) {
      AgentThreads.rest(timeNs - System.nanoTime());
    }
    synchronized (this) {
      if (!cancelled) {
        Probe.setTracing(on);
      }
      return !cancelled;
    }
  }
}
