package dev.hiptrace.replay.findings;

import com.carrotsearch.hppc.LongHashSet;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A set of times in bounded memory. When it is full, it rounds them more coarsely. */
final class Moments {
  private static final int MAX_STEPS = 1 << 20;

  private LongHashSet steps = new LongHashSet();
  private int shift;
  private long @Nullable [] sorted;

  void add(long timeNs) {
    sorted = null;
    steps.add(timeNs >> shift);
    while (steps.size() > MAX_STEPS) {
      LongHashSet coarser = new LongHashSet();
      for (var step : steps) {
        coarser.add(step.value >> 2);
      }
      steps = coarser;
      shift += 2;
    }
  }

  boolean isEmpty() {
    return steps.isEmpty();
  }

  /** The end is not included. May be true for a time just outside, once the set has been full. */
  boolean anyBetween(long beginNs, long endNs) {
    if (sorted == null) {
      sorted = steps.toArray();
      Arrays.sort(sorted);
    }
    int found = Arrays.binarySearch(sorted, beginNs >> shift);
    int next = found >= 0 ? found : -found - 1;
    return next < sorted.length && sorted[next] <= (endNs - 1) >> shift;
  }
}
