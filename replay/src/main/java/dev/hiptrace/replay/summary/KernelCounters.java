package dev.hiptrace.replay.summary;

import dev.hiptrace.trace.CounterSample.Unit;

/** What the counters say of one kernel, from the samples that it had to itself if it can. */
final class KernelCounters {
  /** A sample is clean if one kernel runs for this share of it, and others for at most the rest. */
  static final double CLEAN = 0.9;

  /** With less of its time in clean samples, a few odd launches would speak for all. */
  private static final double MIN_CLEAN_SHARE = 0.1;

  /** Samples and ops agree on the time only to some microseconds, which go to a neighbour. */
  private static final long MIN_ESTIMATED_NS = 10_000;

  private static final double BOUND = 0.6;
  private static final double FILLED = 0.5;

  /** See {@link CounterFit}. */
  final int term;

  /** Each unit's share, times the nanoseconds for which it held. */
  private final double[] busyNs = new double[Unit.values().length];

  private double dramBytes;
  private double pcieReadBytes;
  private double pcieWriteBytes;
  private boolean dramPeakKnown = true;
  private long cleanSamples;
  private long cleanNs;
  private long sampledNs;
  private long sampledRuns;

  /** The time in samples that a single launch would have made clean, had it run alone. */
  private long spannedNs;

  KernelCounters(int term) {
    this.term = term;
  }

  void ranDuring(CounterSeries.Sample sample, long ns) {
    sampledNs += ns;
    sampledRuns++;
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

  Summary.Limit limit(CounterFit fit) {
    double enoughNs = MIN_CLEAN_SHARE * (double) sampledNs;
    if (sampledNs == 0) {
      return Summary.Limit.unknown(Verdict.NOT_SAMPLED);
    }
    if ((double) cleanNs >= enoughNs) {
      return judged(measured(), false);
    }
    if ((double) spannedNs >= enoughNs || fit.isCrowded(term)) {
      return Summary.Limit.unknown(Verdict.OVERLAPS_OTHERS);
    }
    return fit.estimate(term)
        .filter(unused -> sampledNs / sampledRuns >= MIN_ESTIMATED_NS)
        .map(counters -> judged(counters, true))
        .orElse(Summary.Limit.unknown(Verdict.TOO_SHORT));
  }

  private Summary.Counters measured() {
    Long dramRate = dramPeakKnown ? perSecond(dramBytes) : null;
    return new Summary.Counters(
        cleanSamples,
        share(Unit.SMS),
        share(Unit.WARPS),
        share(Unit.ISSUE),
        share(Unit.TENSOR),
        share(Unit.DRAM_READ),
        share(Unit.DRAM_WRITE),
        dramRate,
        perSecond(pcieReadBytes),
        perSecond(pcieWriteBytes));
  }

  private static Summary.Limit judged(Summary.Counters counters, boolean estimated) {
    return new Summary.Limit(verdict(counters), estimated, counters);
  }

  private static Verdict verdict(Summary.Counters counters) {
    double memory = rounded(counters.dramRead() + counters.dramWrite());
    double compute = Math.max(counters.issue(), counters.tensor());
    if (Math.max(memory, compute) >= BOUND) {
      return memory >= compute ? Verdict.MEMORY_BOUND : Verdict.COMPUTE_BOUND;
    }
    return counters.smsActive() < FILLED ? Verdict.UNDERFILLED : Verdict.NO_CLEAR_LIMIT;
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
