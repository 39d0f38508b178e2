package dev.hiptrace.replay.measure;

import java.util.BitSet;

/**
 * A union of intervals within one span, which may come in any order and number. It has a bit for
 * each of some evenly spaced instants, so its errors are at most half a step an edge, and cancel.
 */
public final class TimeSet {
  private final long beginNs;
  private final long endNs;
  private final long stepNs;
  private final BitSet instants = new BitSet();

  /** Only sets that were made with the same arguments can be combined. */
  public TimeSet(long beginNs, long endNs, int maxInstants) {
    this.beginNs = beginNs;
    this.endNs = endNs - beginNs > 0 && endNs > beginNs ? endNs : beginNs;
    // A round step would keep in phase with work that a timer starts.
    stepNs = ((this.endNs - beginNs) / maxInstants + 1) | 1;
  }

  /** Leaves out what lies outside the span. */
  public void add(long fromNs, long toNs) {
    if (fromNs < toNs) {
      instants.set(index(fromNs), index(toNs));
    }
  }

  private int index(long timeNs) {
    long offsetNs = Math.max(beginNs, Math.min(timeNs, endNs)) - beginNs;
    return (int) (offsetNs / stepNs + (offsetNs % stepNs > stepNs / 2 ? 1 : 0));
  }

  public void addAll(TimeSet other) {
    instants.or(other.instants);
  }

  public void retainAll(TimeSet other) {
    instants.and(other.instants);
  }

  public long totalNs() {
    return Math.min(instants.cardinality() * stepNs, endNs - beginNs);
  }
}
