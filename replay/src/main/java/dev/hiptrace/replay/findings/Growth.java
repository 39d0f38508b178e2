package dev.hiptrace.replay.findings;

import dev.hiptrace.replay.measure.Resources.Resource;
import java.util.List;

/**
 * How resources that are still held came about over time.
 *
 * @param held oldest first
 * @param endNs when the work that could have made more of them ended
 */
record Growth(List<Resource> held, long endNs) {
  private static final int MIN_COUNT = 100;
  private static final long MIN_SPAN_NS = 2_000_000_000L;

  /** Whether they were made over a long time, not in one burst, and up to the end. */
  boolean goesOn() {
    int tenth = held.size() / 10;
    return held.size() >= MIN_COUNT
        && spanNs() >= MIN_SPAN_NS
        && spanNs(tenth) >= spanNs() / 2
        && inLastQuarter().size() >= tenth;
  }

  long spanNs() {
    return spanNs(0);
  }

  double perSecond(long total) {
    return (double) total * 1e9 / (double) spanNs();
  }

  List<Resource> inLastQuarter() {
    long fromNs = endNs - (endNs - held.get(0).createdNs()) / 4;
    return held.stream().filter(one -> one.createdNs() >= fromNs).toList();
  }

  private long spanNs(int leftOutAtEachEnd) {
    return held.get(held.size() - 1 - leftOutAtEachEnd).createdNs()
        - held.get(leftOutAtEachEnd).createdNs();
  }
}
