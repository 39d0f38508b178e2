package dev.hiptrace.replay.summary;

import dev.hiptrace.replay.job.Records;
import dev.hiptrace.trace.CounterSample;
import dev.hiptrace.trace.CounterSample.Unit;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The samples that one process took of one device's counters, or every n-th of them. */
final class CounterSeries {
  private static final List<Unit> UNITS = List.of(Unit.values());

  /** A share is kept as in the trace, in ten-thousandths. */
  static final double PEAK = 10_000;

  /** A sample, on the job's clock, and what ran during it. */
  static final class Sample {
    final long beginNs;
    final long endNs;
    final float pcieReadBytes;
    final float pcieWriteBytes;
    private final short[] shares = new short[UNITS.size()];

    /** The kernel that ran longest, as far as one pass in any order can tell. */
    @Nullable KernelCounters kernel;

    long kernelNs;
    long othersNs;

    /** Null if nothing ran. */
    CounterFit.@Nullable Mix mix;

    private Sample(CounterSample sample, long beginNs) {
      this.beginNs = beginNs;
      endNs = beginNs + Records.durationNs(sample);
      pcieReadBytes = (float) sample.pcieReadBytes();
      pcieWriteBytes = (float) sample.pcieWriteBytes();
      UNITS.forEach(unit -> shares[unit.ordinal()] = (short) Math.round(sample.share(unit) * PEAK));
    }

    long durationNs() {
      return endNs - beginNs;
    }

    double share(Unit unit) {
      return shares[unit.ordinal()] / PEAK;
    }

    /** The kernel is null for work that has no row. */
    void ran(@Nullable KernelCounters ran, long ns) {
      if (mix == null) {
        mix = new CounterFit.Mix();
      }
      mix.add(ran == null ? CounterFit.OTHERS : ran.term, ns);
      if (ran != null && ran.equals(kernel)) {
        kernelNs += ns;
      } else if (ran != null && ns > kernelNs) {
        othersNs += kernelNs;
        kernel = ran;
        kernelNs = ns;
      } else {
        othersNs += ns;
      }
    }
  }

  /** Zero if it is not known. */
  final long dramBytesPerSecond;

  private List<Sample> samples = new ArrayList<>();
  private long offered;
  private long stride = 1;

  CounterSeries(long dramBytesPerSecond) {
    this.dramBytesPerSecond = dramBytesPerSecond;
  }

  /** Returns whether the sample was kept. */
  boolean offer(CounterSample sample, long beginNs) {
    // The search needs their order, which only damage can break.
    boolean inOrder = samples.isEmpty() || beginNs > samples.get(samples.size() - 1).beginNs;
    boolean kept = inOrder && Records.durationNs(sample) > 0 && offered++ % stride == 0;
    if (kept) {
      samples.add(new Sample(sample, beginNs));
    }
    return kept;
  }

  /** Keeps every other sample, of those that it has and of those to come. */
  void thin() {
    List<Sample> kept = new ArrayList<>();
    for (int i = 0; i < samples.size(); i += 2) {
      kept.add(samples.get(i));
    }
    samples = kept;
    stride *= 2;
  }

  List<Sample> samples() {
    return samples;
  }

  void forEachDuring(long beginNs, long endNs, Consumer<Sample> action) {
    int low = 0;
    for (int high = samples.size(); low < high; ) {
      int middle = (low + high) >>> 1;
      if (samples.get(middle).endNs <= beginNs) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    for (int i = low; i < samples.size() && samples.get(i).beginNs < endNs; i++) {
      action.accept(samples.get(i));
    }
  }
}
