package dev.hiptrace.replay.idle;

import java.util.Arrays;

/** When work was launched. Of many launches, an even selection stands for all. */
final class LaunchTimes {
  private final long[] timesNs = new long[1 << 16];
  private int kept;
  private long seen;
  private long stride = 1;

  void add(long timeNs) {
    if (seen++ % stride != 0) {
      return;
    }
    timesNs[kept++] = timeNs;
    if (kept == timesNs.length) {
      kept /= 2;
      stride *= 2;
      for (int i = 0; i < kept; i++) {
        timesNs[i] = timesNs[2 * i];
      }
    }
  }

  long between(long fromNs, long toNs) {
    return stride
        * Arrays.stream(timesNs, 0, kept).filter(ns -> fromNs <= ns && ns <= toNs).count();
  }
}
