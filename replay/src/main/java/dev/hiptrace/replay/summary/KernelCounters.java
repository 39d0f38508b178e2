package dev.hiptrace.replay.summary;

import dev.hiptrace.trace.CounterSample.Unit;

/** What the counters say of one kernel, from the samples that it had to itself. */
final class KernelCounters {
  /** A sample is clean if one kernel runs for this share of it, and others for at most the rest. */
  private static final double CLEAN = 0.9;

  /** With less of its time in clean samples, a few odd launches would speak for all. */
  private static final double MIN_CLEAN_SHARE = 0.1;

  private static final double BOUND = 0.6;
  private static final double FILLED = 0.5;

  /** Each unit's share, times the nanoseconds for which it held. */
  private final double[] busyNs = new double[Unit.values().length];

  private double dramBytes;
  private double pcieReadBytes;
  private double pcieWriteBytes;
  private boolean dramPeakKnown = true;
  private long cleanSamples;
  private long cleanNs;
  private long sampledNs;

  /** The time in samples that a single launch would have made clean, had it run alone. */
  private long spannedNs;

  void ranDuring(CounterSeries.Sample sample, long ns) {
    sampledNs += ns;
    spannedNs += (double) ns >= CLEAN * (double) sample.durationNs() ? ns : 0;
  }

  /** Call once all ops are known, for each sample in which this kernel ran longest. */
  void addIfClean(CounterSeries.Sample sample, long dramBytesPerSecond) {
    double ns = (double) sample.durationNs();
    // A kernel that runs beside itself, on two streams, has more time than the sample.
    double overlapNs = (double) sample.othersNs + Math.max(0, (double) sample.kernelNs - ns);
    if ((double) sample.kernelNs < CLEAN * ns || overlapNs > ns - CLEAN * ns) {
      return;
    }
    cleanSamples++;
    cleanNs += sample.durationNs();
    for (Unit unit : Unit.values()) {
      busyNs[unit.ordinal()] += sample.share(unit) * ns;
    }
    double dram = sample.share(Unit.DRAM_READ) + sample.share(Unit.DRAM_WRITE);
    dramBytes += dram * (double) dramBytesPerSecond * ns / 1e9;
    dramPeakKnown &= dramBytesPerSecond > 0;
    pcieReadBytes += sample.pcieReadBytes;
    pcieWriteBytes += sample.pcieWriteBytes;
  }

  Summary.Limit limit() {
    double enoughNs = MIN_CLEAN_SHARE * (double) sampledNs;
    if (sampledNs == 0) {
      return new Summary.Limit(Verdict.NOT_SAMPLED, null);
    }
    if ((double) cleanNs < enoughNs) {
      return new Summary.Limit(
          (double) spannedNs < enoughNs ? Verdict.TOO_SHORT : Verdict.OVERLAPS_OTHERS, null);
    }
    Long dramRate = dramPeakKnown ? perSecond(dramBytes) : null;
    return new Summary.Limit(
        verdict(),
        new Summary.Counters(
            cleanSamples,
            share(Unit.SMS),
            share(Unit.WARPS),
            share(Unit.ISSUE),
            share(Unit.TENSOR),
            share(Unit.DRAM_READ),
            share(Unit.DRAM_WRITE),
            dramRate,
            perSecond(pcieReadBytes),
            perSecond(pcieWriteBytes)));
  }

  private Verdict verdict() {
    double memory = rounded(share(Unit.DRAM_READ) + share(Unit.DRAM_WRITE));
    double compute = Math.max(share(Unit.ISSUE), share(Unit.TENSOR));
    if (Math.max(memory, compute) >= BOUND) {
      return memory >= compute ? Verdict.MEMORY_BOUND : Verdict.COMPUTE_BOUND;
    }
    return share(Unit.SMS) < FILLED ? Verdict.UNDERFILLED : Verdict.NO_CLEAR_LIMIT;
  }

  private double share(Unit unit) {
    return rounded(busyNs[unit.ordinal()] / (double) cleanNs);
  }

  /** To the precision of the trace. */
  private static double rounded(double share) {
    return Math.rint(share * CounterSeries.PEAK) / CounterSeries.PEAK;
  }

  private long perSecond(double bytes) {
    return Math.round(bytes * 1e9 / (double) cleanNs);
  }
}
