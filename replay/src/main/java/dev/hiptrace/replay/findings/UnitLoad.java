package dev.hiptrace.replay.findings;

import com.carrotsearch.hppc.IntObjectHashMap;
import dev.hiptrace.replay.job.Records;
import dev.hiptrace.trace.GpuOp;

/**
 * What share of some devices' units had work, at evenly spaced instants. That takes the same memory
 * for any number of kernels, and the errors at their edges cancel.
 */
final class UnitLoad {
  /** Below this load, a device counts as underfilled. */
  static final double HALF = 0.5;

  private static final int INSTANTS = 1 << 21;

  /** What rounding leaves of loads that have been added and taken away again. */
  private static final double NOTHING = 1e-6;

  private final IntObjectHashMap<double[]> series = new IntObjectHashMap<>();
  private final long beginNs;
  private final long stepNs;
  private final int last;

  UnitLoad(long beginNs, long endNs, int[] devices) {
    this.beginNs = beginNs;
    last = INSTANTS / devices.length;
    // A round step would keep in phase with work that a timer starts.
    stepNs = (Math.max(0, endNs - beginNs) / last + 1) | 1;
    for (int device : devices) {
      series.put(device, new double[last + 1]);
    }
  }

  private int index(long timeNs) {
    return (int) Math.max(0, Math.min((timeNs - beginNs) / stepNs, last));
  }

  void add(GpuOp kernel, double share) {
    double[] changes = series.get(kernel.device().orElse(-1));
    if (changes != null) {
      changes[index(kernel.beginNs())] += share;
      changes[index(Records.endNs(kernel))] -= share;
    }
  }

  /** Turns the changes of load into running sums of the idle share for each busy share. */
  void finish() {
    for (var device : series) {
      double[] values = device.value;
      double load = 0;
      double sum = 0;
      for (int i = 0; i < values.length; i++) {
        load += values[i];
        values[i] = sum;
        sum += load > NOTHING && load < HALF ? (1 - load) / load : 0;
      }
    }
  }

  /** The kernel's part of the time that spreading the work over all units would save. */
  long savedNs(GpuOp kernel, double share) {
    double[] sums = series.get(kernel.device().orElse(-1));
    double idle = sums[index(Records.endNs(kernel))] - sums[index(kernel.beginNs())];
    return Math.round(share * idle * (double) stepNs);
  }
}
