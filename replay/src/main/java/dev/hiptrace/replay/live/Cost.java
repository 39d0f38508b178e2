package dev.hiptrace.replay.live;

import java.util.Comparator;

/** What one kernel, caller or process did in some time. */
final class Cost {
  static final Comparator<Cost> GREATEST_FIRST =
      Comparator.<Cost>comparingLong(cost -> cost.gpuNs)
          .thenComparingLong(cost -> cost.callNs)
          .reversed();

  long ops;
  long gpuNs;
  long calls;
  long callNs;

  static Cost sum(Cost one, Cost other) {
    Cost sum = new Cost();
    sum.add(one);
    sum.add(other);
    return sum;
  }

  boolean isZero() {
    return (ops | gpuNs | calls | callNs) == 0;
  }

  void add(Cost other) {
    ops += other.ops;
    gpuNs += other.gpuNs;
    calls += other.calls;
    callNs += other.callNs;
  }
}
