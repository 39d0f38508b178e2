package dev.hiptrace.replay.measure;

import java.util.Arrays;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** Count, total and percentiles: exact for up to 1,024 values, within 1% beyond. */
public final class Durations {
  /** Percentiles are null where the budget had run out. */
  public record Statistics(
      long count,
      long totalNs,
      long meanNs,
      @Nullable Long p50Ns,
      @Nullable Long p99Ns,
      long maxNs) {}

  /** Bounds the memory of all distributions in an analysis; counts and totals never run out. */
  public static final class Budget {
    private long leftBytes = 96 << 20;

    private boolean take(int bytes) {
      boolean granted = leftBytes >= bytes;
      leftBytes -= granted ? bytes : 0;
      return granted;
    }
  }

  private static final int MAX_EXACT_VALUES = 1024;
  private static final int HISTOGRAM_BYTES = 32 << 10;

  private final Budget budget;

  /**
   * All values until there is a histogram; from then on, its next batch. Hundreds of histograms do
   * not fit the CPU's cache.
   */
  private long[] values = new long[2];

  private int size;
  private @Nullable Histogram histogram;
  private boolean complete = true;
  private long count;
  private long totalNs;
  private long maxNs;

  public Durations(Budget budget) {
    this.budget = budget;
  }

  public void add(long ns) {
    count++;
    totalNs += ns;
    maxNs = Math.max(maxNs, ns);
    sample(ns);
  }

  private void sample(long ns) {
    if (size == values.length) {
      makeRoom();
    }
    values[size++] = ns;
  }

  private void makeRoom() {
    if (histogram != null || !complete || size == MAX_EXACT_VALUES) {
      moveToHistogram();
    } else if (budget.take(size * Long.BYTES)) {
      values = Arrays.copyOf(values, 2 * size);
    } else {
      complete = false;
      size = 0;
    }
  }

  private void moveToHistogram() {
    if (histogram == null && complete) {
      complete = budget.take(HISTOGRAM_BYTES);
      histogram = complete ? new Histogram(2) : null;
    }
    for (int i = 0; histogram != null && i < size; i++) {
      histogram.recordValue(values[i]);
    }
    size = 0;
  }

  /** Takes over all of another's values, and returns this. */
  public Durations absorb(Durations other) {
    count += other.count;
    totalNs += other.totalNs;
    maxNs = Math.max(maxNs, other.maxNs);
    complete &= other.complete;
    budget.leftBytes += (long) other.values.length * Long.BYTES;
    for (int i = 0; i < other.size; i++) {
      sample(other.values[i]);
    }
    if (other.histogram != null) {
      budget.leftBytes += HISTOGRAM_BYTES;
      moveToHistogram();
      if (histogram != null) {
        histogram.add(other.histogram);
      }
    }
    return this;
  }

  public long totalNs() {
    return totalNs;
  }

  public Statistics statistics() {
    long meanNs = count == 0 ? 0 : totalNs / count;
    return new Statistics(count, totalNs, meanNs, percentile(50), percentile(99), maxNs);
  }

  private @Nullable Long percentile(int percent) {
    if (!complete || count == 0) {
      return null;
    }
    if (histogram != null) {
      moveToHistogram();
      return Math.min(maxNs, histogram.getValueAtPercentile(percent));
    }
    Arrays.sort(values, 0, size);
    return values[(size * percent - 1) / 100];
  }
}
