package dev.hiptrace.agent.session;

import dev.hiptrace.agent.jdk.Clock;
import dev.hiptrace.agent.options.Options;
import dev.hiptrace.agent.probe.Probe;
import dev.hiptrace.trace.encoding.StatusWord;

/** Turns tracing on and off by the clock, counting from when the trace was opened. */
final class Schedule implements Runnable {
  private static final long TRIGGER_POLL_NS = 1_000_000;

  private final Probe probe;
  private final Clock clock;
  private final Options options;
  private final long startNs;
  private boolean cancelled;

  /** Where to carry on after a full heap. */
  private long pastPeriodsNs;

  Schedule(Probe probe, Clock clock, Options options) {
    this.probe = probe;
    this.clock = clock;
    startNs = clock.nanoTime();
    this.options = options;
  }

  /** Whether anything is left for {@link #run} to do after {@link #begin}. */
  boolean needsThread() {
    return options.delayNs > 0 || options.durationNs > 0;
  }

  void begin() {
    probe.setTracing(!options.startPaused && options.delayNs == 0);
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

  private long awaitTrigger() {
    while (probe.status(StatusWord.WINDOW_BEGIN_NS) == 0) {
      clock.rest(TRIGGER_POLL_NS);
    }
    return clock.nanoTime();
  }

  private boolean switchAt(long timeNs, boolean on) {
    while (clock.nanoTime() - timeNs < 0) {
      clock.rest(timeNs - clock.nanoTime());
    }
    synchronized (this) {
      if (!cancelled) {
        probe.setTracing(on);
      }
      return !cancelled;
    }
  }
}
