package dev.hiptrace.agent.probe;

import dev.hiptrace.agent.jdk.Clock;
import java.util.TreeMap;

/** Time that passes only by resting, with things that happen at set times. */
public final class FakeClock implements Clock {
  private final TreeMap<Long, Runnable> events = new TreeMap<>();
  private long nowNs;

  public void at(long milliseconds, Runnable event) {
    events.put(milliseconds * 1_000_000, event);
  }

  public long milliseconds() {
    return nowNs / 1_000_000;
  }

  @Override
  public long nanoTime() {
    return nowNs;
  }

  @Override
  public void rest(long nanoseconds) {
    nowNs += nanoseconds;
    while (!events.isEmpty() && events.firstKey() <= nowNs) {
      events.pollFirstEntry().getValue().run();
    }
  }
}
