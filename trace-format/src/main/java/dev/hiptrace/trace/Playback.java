package dev.hiptrace.trace;

import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;

/**
 * Plays traces into a listener in the order in which their records began, at the recorded pace or
 * any other. Traces are aligned by their hosts' wall clocks. Records with no time come last.
 *
 * <pre>{@code
 * Playback.play(Trace.find(folder), 2.0, (trace, record) -> dashboard.show(record));
 * }</pre>
 */
public final class Playback {
  /** The speed at which playback never waits. */
  public static final double UNPACED = Double.POSITIVE_INFINITY;

  /** How many records all traces together may hold back while they sort. */
  private static final int HELD_RECORDS = 1 << 17;

  private static final int MIN_HELD_RECORDS = 256;

  private final double speed;
  private final long startedNs = System.nanoTime();
  private final long firstEpochNs;

  private Playback(double speed, long firstEpochNs) {
    this.speed = speed;
    this.firstEpochNs = firstEpochNs;
  }

  /**
   * Calls the listener on this thread, once for each record. It reads each trace twice, in bounded
   * memory: order is exact unless over 100,000 records each outlasted some 50,000 others.
   *
   * @param speed 1 for the recorded pace, 2 for twice as fast, or {@link #UNPACED}
   */
  public static void play(List<Trace> traces, double speed, BiConsumer<Trace, TraceRecord> listener)
      throws IOException, InterruptedException {
    if (!(speed > 0)) {
      throw new IllegalArgumentException("the speed must be above zero, not " + speed);
    }
    int held = Math.max(MIN_HELD_RECORDS, HELD_RECORDS / Math.max(1, traces.size()));
    List<SortedReading> readings =
        traces.stream().map(trace -> new SortedReading(trace, held)).toList();
    try {
      for (SortedReading reading : readings) {
        reading.start();
      }
      merge(readings, speed, listener);
    } finally {
      for (SortedReading reading : readings) {
        reading.stop();
      }
    }
    for (SortedReading reading : readings) {
      reading.untimed.forEach(record -> listener.accept(reading.trace, record));
    }
  }

  private record Head(SortedReading reading, TimedRecord record) {
    long epochNs() {
      return reading.trace.toEpochNs(record.beginNs());
    }
  }

  private static void merge(
      List<SortedReading> readings, double speed, BiConsumer<Trace, TraceRecord> listener)
      throws IOException, InterruptedException {
    PriorityQueue<Head> heads = new PriorityQueue<>(Comparator.comparingLong(Head::epochNs));
    for (SortedReading reading : readings) {
      advance(reading, heads);
    }
    Playback pace = null;
    for (Head head = heads.poll(); head != null; head = heads.poll()) {
      // A record with no timestamp would put the rest off until years later.
      if (speed != UNPACED && head.record.beginNs() > 0) {
        pace = pace == null ? new Playback(speed, head.epochNs()) : pace;
        pace.waitFor(head.epochNs());
      }
      listener.accept(head.reading.trace, head.record);
      advance(head.reading, heads);
    }
  }

  private static void advance(SortedReading reading, PriorityQueue<Head> heads)
      throws IOException, InterruptedException {
    TimedRecord next = reading.next();
    if (next != null) {
      heads.add(new Head(reading, next));
    }
  }

  private void waitFor(long epochNs) throws InterruptedException {
    long dueNs = (long) ((epochNs - firstEpochNs) / speed);
    TimeUnit.NANOSECONDS.sleep(dueNs - (System.nanoTime() - startedNs));
  }
}
