package dev.hiptrace.replay.summary;

import dev.hiptrace.replay.measure.LeastSquares;
import dev.hiptrace.trace.CounterSample.Unit;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * Estimates the counters of kernels that are shorter than a sample, as most of a framework's are. A
 * sample is the mean of what ran during it. Each has another mix, since the samples are not in step
 * with the kernels, so many of them tell what each kernel adds.
 */
final class CounterFit {
  /** The kernels with most GPU time are a term each. */
  static final int MAX_KERNELS = 250;

  /** The term of all further work. */
  static final int OTHERS = MAX_KERNELS;

  private static final int IDLE = OTHERS + 1;

  private static final List<Unit> UNITS = List.of(Unit.values());
  private static final int DRAM_RATE = UNITS.size();
  private static final int PCIE_READ_RATE = DRAM_RATE + 1;
  private static final int PCIE_WRITE_RATE = DRAM_RATE + 2;

  /** Of a share. However well the samples fit, each is taken to be off by the first. */
  private static final double MIN_NOISE = 0.02;

  private static final double MAX_ERROR = 0.025;

  /** A share that comes out further below none, or above all, shows that the fit is wrong. */
  private static final double MAX_OVERSHOOT = 0.1;

  /** How long each term ran in one sample. */
  static final class Mix {
    private static final int MAX_TERMS = 16;
    private static final int NS_BITS = 23;
    private static final int MAX_NS = (1 << NS_BITS) - 1;

    /** A term above its time. There are half a million samples, so it is kept small. */
    private int[] entries = new int[0];

    private boolean overflowed;

    void add(int term, long ns) {
      int at = 0;
      while (at < entries.length && term(at) != term) {
        at++;
      }
      overflowed |= at == MAX_TERMS || ns + (at < entries.length ? ns(at) : 0) > MAX_NS;
      if (overflowed) {
        return;
      }
      if (at == entries.length) {
        entries = Arrays.copyOf(entries, at + 1);
        entries[at] = term << NS_BITS;
      }
      entries[at] += (int) ns;
    }

    private int term(int at) {
      return entries[at] >>> NS_BITS;
    }

    private int ns(int at) {
      return entries[at] & MAX_NS;
    }
  }

  private final LeastSquares fit = new LeastSquares(IDLE + 1, PCIE_WRITE_RATE + 1);
  private final long[] samples = new long[IDLE];
  private final long[] crowdedSamples = new long[IDLE];
  private boolean dramPeakKnown = true;

  void add(CounterSeries.Sample sample, long dramBytesPerSecond) {
    Mix mix = sample.mix;
    if (mix == null || mix.overflowed) {
      return;
    }
    int count = mix.entries.length;
    int[] terms = new int[count + 1];
    double[] shares = new double[count + 1];
    terms[count] = IDLE;
    shares[count] = 1;
    for (int i = 0; i < count; i++) {
      terms[i] = mix.term(i);
      shares[i] = mix.ns(i) / (double) sample.durationNs();
      shares[count] -= shares[i];
    }
    // Kernels that run side by side do not add up.
    boolean isCrowded = shares[count] < KernelCounters.CLEAN - 1;
    for (int i = 0; i < count; i++) {
      (isCrowded ? crowdedSamples : samples)[terms[i]]++;
    }
    if (!isCrowded) {
      fit.add(terms, shares, quantities(sample, dramBytesPerSecond));
      dramPeakKnown &= dramBytesPerSecond > 0;
    }
  }

  private static double[] quantities(CounterSeries.Sample sample, long dramBytesPerSecond) {
    double[] values = new double[PCIE_WRITE_RATE + 1];
    UNITS.forEach(unit -> values[unit.ordinal()] = sample.share(unit));
    double dram = sample.share(Unit.DRAM_READ) + sample.share(Unit.DRAM_WRITE);
    values[DRAM_RATE] = dram * (double) dramBytesPerSecond;
    values[PCIE_READ_RATE] = sample.pcieReadBytes * 1e9 / (double) sample.durationNs();
    values[PCIE_WRITE_RATE] = sample.pcieWriteBytes * 1e9 / (double) sample.durationNs();
    return values;
  }

  /** Call once, after all samples. */
  void solve() {
    fit.solve();
  }

  /** Whether the kernel mostly ran beside other work. */
  boolean isCrowded(int term) {
    return term != OTHERS && crowdedSamples[term] > samples[term];
  }

  /** Empty unless the samples tell each share to within a few points. */
  Optional<Summary.Counters> estimate(int term) {
    if (term == OTHERS || !UNITS.stream().allMatch(unit -> isSound(term, unit.ordinal()))) {
      return Optional.empty();
    }
    Long dramRate = dramPeakKnown ? rate(term, DRAM_RATE) : null;
    return Optional.of(
        new Summary.Counters(
            samples[term],
            share(term, Unit.SMS),
            share(term, Unit.WARPS),
            share(term, Unit.ISSUE),
            share(term, Unit.TENSOR),
            share(term, Unit.DRAM_READ),
            share(term, Unit.DRAM_WRITE),
            dramRate,
            rate(term, PCIE_READ_RATE),
            rate(term, PCIE_WRITE_RATE)));
  }

  private boolean isSound(int term, int quantity) {
    double share = fit.weight(term, quantity);
    return fit.error(term, quantity, MIN_NOISE) <= MAX_ERROR
        && share >= -MAX_OVERSHOOT
        && share <= 1 + MAX_OVERSHOOT;
  }

  /** To a whole percent. */
  private double share(int term, Unit unit) {
    return Math.rint(100 * Math.max(0, Math.min(fit.weight(term, unit.ordinal()), 1))) / 100;
  }

  private long rate(int term, int quantity) {
    return Math.max(0, Math.round(fit.weight(term, quantity)));
  }
}
