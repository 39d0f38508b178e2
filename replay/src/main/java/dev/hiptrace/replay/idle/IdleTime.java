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
  private final LockWaits lockWaits;
  private final Map<Integer, BusyTime> chosenWork = new TreeMap<>();
  private final boolean isFiltered;
  private final Predicate<ThreadRecord> filter;
  private final GapCauses causes;
  private List<IdleGap> gaps = List.of();
  private long samples;
  private long activeNs;

  private IdleTime(Jvm jvm, Predicate<ThreadRecord> filter) {
    this.filter = filter;
    isFiltered = !jvm.filter().isEmpty();
    lockWaits = new LockWaits(room, jvm.workers().any());
    causes = new GapCauses(jvm, filter, room);
  }

  /** Of the selected records. Takes three passes. */
  public static IdleTime of(Jvm jvm) {
    Map<Integer, BusyTime> byDevice = new TreeMap<>();
    jvm.read(
        record -> {
          if (record instanceof GpuOp op) {
            byDevice.computeIfAbsent(op.device().orElse(-1), unused -> new BusyTime()).add(op);
          }
        });
    return of(jvm, byDevice);
  }

  /** Of the selected records. Takes two passes, after the one that has filled {@code byDevice}. */
  public static IdleTime of(Jvm jvm, Map<Integer, BusyTime> byDevice) {
    return of(jvm, byDevice, jvm.selection()::includes, jvm.selection().fromNs());
  }

  /**
   * The same for whole gaps, even those that began before {@code --from}.
   *
   * @param filter chooses gaps by the op that ends them, and the samples of lock waits
   */
  public static IdleTime of(
      Jvm jvm, Map<Integer, BusyTime> byDevice, Predicate<ThreadRecord> filter) {
    return of(jvm, byDevice, filter, Long.MIN_VALUE);
  }

  private static IdleTime of(
      Jvm jvm, Map<Integer, BusyTime> byDevice, Predicate<ThreadRecord> filter, long fromNs) {
    IdleTime idle = new IdleTime(jvm, filter);
    if (jvm.coverage().hasAllCalls()) {
      byDevice.forEach(
          (device, time) -> idle.addGaps(jvm, device, time, fromNs, MAX_GAPS / byDevice.size()));
    }
    jvm.read(idle::observe);
    idle.gaps = idle.causes.choose();
    if (!idle.gaps.isEmpty() || idle.samples > 0) {
      jvm.read(idle::explain);
    }
    idle.gaps.forEach(IdleGap::settle);
    idle.groups().forEach(GapGroup::divide);
    idle.activeNs = idle.isFiltered ? idle.chosenNs() : idle.wholeNs(jvm, byDevice);
    if (idle.samples > 0 && idle.lockWaits.ranOut()) {
      jvm.coverage().noteLimit("There were too many threads to tell apart: lock waits fall short.");
    }
    if (idle.room.ranOut()) {
      jvm.coverage()
          .noteLimit("There were too many sampled stacks to tell apart: some time has no path.");
    }
    return idle;
  }

  private void addGaps(Jvm jvm, int device, BusyTime time, long fromNs, int maxGaps) {
    List<BusyTime.Gap> notable =
        time.gaps(jvm).stream()
            .map(gap -> new BusyTime.Gap(Math.max(gap.beginNs(), fromNs), gap.endNs()))
            .filter(gap -> gap.durationNs() >= MIN_GAP_NS)
            .toList();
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
    samples += record instanceof HostSample ? 1 : 0;
    if (record instanceof ThreadRecord caused) {
      lockWaits.observe(caused);
    }
    if (isFiltered && record instanceof GpuOp op && filter.test(op)) {
      chosenWork.computeIfAbsent(op.device().orElse(-1), unused -> new BusyTime()).add(op);
    }
  }

  private void explain(TraceRecord record) {
    causes.blame(record);
    if (record instanceof HostSample sample && filter.test(sample)) {
      lockWaits.add(sample);
    }
  }

  private long chosenNs() {
    return chosenWork.values().stream().mapToLong(BusyTime::busyNs).sum()
        + gaps.stream().mapToLong(gap -> gap.endNs() - gap.beginNs()).sum();
  }

  private long wholeNs(Jvm jvm, Map<Integer, BusyTime> byDevice) {
    long ns = 0;
    for (Map.Entry<Integer, BusyTime> device : byDevice.entrySet()) {
      ns += device.getValue().busyNs();
      for (BusyTime.Gap gap : device.getValue().gaps(jvm)) {
        ns += gap.beginNs() >= causes.firstKernelNs(device.getKey()) ? gap.durationNs() : 0;
      }
    }
    return ns;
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

  /** The threads that were seen at any of these {@link #lockWaits}. */
  public Waiters waitersAt(List<IdleStack> stacks) {
    return lockWaits.waitersAt(stacks);
  }

  /** The time that the samples of threads that feed a GPU stand for, over all of them. */
  public long feedersNs() {
    return lockWaits.feedersNs();
  }

  public long samples() {
    return samples;
  }

  /** The GPUs' time, busy or idle, from each one's first kernel on; or a filter's part of it. */
  public long activeNs() {
    return activeNs;
  }
}
