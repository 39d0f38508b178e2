package dev.hiptrace.replay.idle;

import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.measure.BusyTime;
import dev.hiptrace.replay.text.Units;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.HostSample;
import dev.hiptrace.trace.ThreadRecord;
import dev.hiptrace.trace.TraceRecord;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What one JVM's threads did while its GPUs had no work. The time before a GPU's first kernel is
 * start-up, and is left out. So is all idle time of a trace that lacks calls.
 */
public final class IdleTime {
  private static final long MIN_GAP_NS = 50_000;
  private static final int MAX_GAPS = 200_000;

  private final SampleSums.Room room = new SampleSums.Room();
  private final LockWaits lockWaits = new LockWaits();
  private final Predicate<ThreadRecord> filter;
  private final GapCauses causes;
  private List<IdleGap> gaps = List.of();
  private long samples;
  private long feedersNs;
  private long activeNs;

  private IdleTime(Jvm jvm, Predicate<ThreadRecord> filter) {
    this.filter = filter;
    causes = new GapCauses(jvm, filter, room);
  }

  /** Takes three passes. */
  public static IdleTime of(Jvm jvm) {
    Map<Integer, BusyTime> byDevice = new TreeMap<>();
    jvm.read(
        record -> {
          if (record instanceof GpuOp op) {
            byDevice.computeIfAbsent(op.device().orElse(-1), unused -> new BusyTime()).add(op);
          }
        });
    return of(jvm, byDevice, record -> true);
  }

  /**
   * Takes two passes, after the one that has filled {@code byDevice}.
   *
   * @param filter chooses gaps by the op that ends them, and the samples of lock waits
   */
  public static IdleTime of(
      Jvm jvm, Map<Integer, BusyTime> byDevice, Predicate<ThreadRecord> filter) {
    IdleTime idle = new IdleTime(jvm, filter);
    if (jvm.coverage().hasAllCalls()) {
      byDevice.forEach(
          (device, time) -> idle.addGaps(jvm, device, time, MAX_GAPS / byDevice.size()));
    }
    jvm.read(idle::observe);
    idle.gaps = idle.causes.explain();
    byDevice.forEach((device, time) -> idle.activeNs += idle.activeNs(jvm, device, time));
    if (idle.room.ranOut()) {
      jvm.coverage()
          .noteLimit("There were too many sampled stacks to tell apart: some time has no path.");
    }
    return idle;
  }

  private void addGaps(Jvm jvm, int device, BusyTime time, int maxGaps) {
    List<BusyTime.Gap> notable =
        time.gaps(jvm).stream().filter(gap -> gap.durationNs() >= MIN_GAP_NS).toList();
    if (notable.size() > maxGaps) {
      jvm.coverage()
          .noteLimit(
              "Only the " + Units.count(maxGaps) + " longest idle gaps of a GPU are explained.");
    }
    notable.stream()
        .sorted(Comparator.comparingLong(BusyTime.Gap::durationNs).reversed())
        .limit(maxGaps)
        .forEach(gap -> causes.add(new IdleGap(device, gap)));
  }

  private void observe(TraceRecord record) {
    causes.observe(record);
    if (record instanceof HostSample sample) {
      samples++;
      if (sample.feedsGpu() && filter.test(sample)) {
        feedersNs += SampleSums.weightNs(sample);
        if (Activities.isLockWait(sample.state())) {
          lockWaits.add(sample, room);
        }
      }
    }
  }

  private long activeNs(Jvm jvm, int device, BusyTime time) {
    return time.busyNs()
        + time.gaps(jvm).stream()
            .filter(gap -> gap.beginNs() >= causes.firstKernelNs(device))
            .mapToLong(BusyTime.Gap::durationNs)
            .sum();
  }

  /** By device, and then in order. */
  public List<IdleGap> gaps() {
    return gaps;
  }

  /** Each gap is in one. */
  public List<GapGroup> groups() {
    return causes.groups();
  }

  /** The gaps' time by where it went, longest first. */
  public List<IdleStack> stacks() {
    return IdleStack.sum(
        Stream.concat(
            groups().stream().flatMap(group -> group.stacks().stream()),
            gaps.stream().flatMap(IdleGap::measuredStacks)));
  }

  /** What busy threads did in the gaps in which the feeding thread waited for another. */
  public List<IdleStack> meanwhile() {
    return IdleStack.sum(groups().stream().flatMap(group -> group.meanwhile().stream()));
  }

  /** All the time that threads which feed a GPU waited for locks, whether or not the GPU idled. */
  public List<IdleStack> lockWaits() {
    return lockWaits.stacks();
  }

  /** How many threads were seen at any of these {@link #lockWaits}. */
  public int threadsWaitingAt(List<IdleStack> stacks) {
    return lockWaits.threadsAt(stacks);
  }

  /** The time that the samples of threads that feed a GPU stand for, over all of them. */
  public long feedersNs() {
    return feedersNs;
  }

  public long samples() {
    return samples;
  }

  /** The GPUs' time, busy or idle, from each one's first kernel on. */
  public long activeNs() {
    return activeNs;
  }
}
