package dev.hiptrace.replay.measure;

import com.carrotsearch.hppc.LongArrayList;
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
      leftBytes -= bytes;
      return leftBytes >= 0;
    }
  }

  private static final int MAX_EXACT_VALUES = 1024;
  private static final int HISTOGRAM_BYTES = 32 << 10;

  private final Budget budget;
  private @Nullable LongArrayList values = new LongArrayList();
  private @Nullable Histogram histogram;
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
    if (values != null && values.size() == MAX_EXACT_VALUES) {
      switchToHistogram();
    }
    if (histogram != null) {
      histogram.recordValue(ns);
    } else if (values != null && budget.take(Long.BYTES)) {
      values.add(ns);
    } else {
      values = null;
    }
  }

  private void switchToHistogram() {
    if (values != null && budget.take(HISTOGRAM_BYTES)) {
      histogram = new Histogram(2);
      for (long ns : values.toArray()) {
        histogram.recordValue(ns);
      }
    }
    values = null;
  }

  /** Adds all of another's values, and returns this. */
  public Durations absorb(Durations other) {
    count += other.count;
    totalNs += other.totalNs;
    maxNs = Math.max(maxNs, other.maxNs);
    if (other.values != null) {
      budget.leftBytes += (long) Long.BYTES * other.values.size();
      for (long ns : other.values.toArray()) {
        sample(ns);
      }
    } else if (other.histogram != null) {
      switchToHistogram();
      if (histogram != null) {
        histogram.add(other.histogram);
      }
    } else {
      values = null;
      histogram = null;
    }
    return this;
  }

  public Statistics statistics() {
    long meanNs = count == 0 ? 0 : totalNs / count;
    return new Statistics(count, totalNs, meanNs, percentile(50), percentile(99), maxNs);
  }

  private @Nullable Long percentile(int percent) {
    if (histogram != null) {
      return Math.min(maxNs, histogram.getValueAtPercentile(percent));
    }
    if (values == null || values.isEmpty()) {
      return null;
    }
    long[] sorted = values.toArray();
    Arrays.sort(sorted);
    return sorted[Math.ceilDiv(sorted.length * percent, 100) - 1];
  }
}
