package dev.hiptrace.replay.live;

import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.job.Records;
import dev.hiptrace.trace.ThreadRecord;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * One JVM's work in the intervals that have not been shown yet. They are numbered from 1970, so
 * that all JVMs of a job have the same ones.
 */
final class Intervals {
  /** Only a reader that is far behind, or a damaged time, leads to more. */
  static final int MAX_OPEN = 64;

  private final Jvm jvm;
  private final long lengthNs;
  private final NavigableMap<Long, Tally> open = new TreeMap<>();
  private long first = Long.MAX_VALUE;

  Intervals(Jvm jvm, long lengthNs) {
    this.jvm = jvm;
    this.lengthNs = lengthNs;
  }

  long numberAt(long timeNs) {
    return Math.floorDiv(jvm.trace().toEpochNs(timeNs), lengthNs);
  }

  long beginNs(long number) {
    return number * lengthNs - jvm.trace().toEpochNs(0);
  }

  /** Until this is called, none is kept. */
  void keepFrom(long number) {
    first = number;
  }

  /** The first interval that is neither closed nor forgotten. */
  long first() {
    return first;
  }

  /** A record counts in the interval in which it ends. */
  void add(ThreadRecord record) {
    long last = numberAt(Math.max(record.beginNs(), Records.endNs(record) - 1));
    if (last < first) {
      return;
    }
    long from = Math.max(first, numberAt(record.beginNs()));
    for (long number = from; number <= last && number - from < MAX_OPEN; number++) {
      tally(number).add(record, number == last);
    }
    while (open.size() > MAX_OPEN) {
      first = open.firstKey() + 1;
      open.pollFirstEntry();
    }
  }

  private Tally tally(long number) {
    Tally tally = open.get(number);
    if (tally == null) {
      tally = new Tally(jvm.attribution(), beginNs(number), beginNs(number + 1));
      open.put(number, tally);
    }
    return tally;
  }

  /** Ends this interval, and forgets those before it. */
  Tally close(long number) {
    Tally tally = tally(number);
    open.headMap(number, true).clear();
    first = Math.max(first, number + 1);
    return tally;
  }
}
