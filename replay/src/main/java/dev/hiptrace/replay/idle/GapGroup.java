package dev.hiptrace.replay.idle;

import dev.hiptrace.replay.job.Origin;
import dev.hiptrace.trace.HostSample;
import dev.hiptrace.trace.JavaPath;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gaps that are explained together: one long gap, or those of like length before the same line. A
 * short gap has a sample only by chance, but many of them have enough. The time to explain is known
 * exactly, and the samples only divide it.
 */
public final class GapGroup {
  /** Samples vary by about the root of their number. Twice that is taken for more than chance. */
  private static final double DEVIATIONS = 2;

  /** However many samples there are, their time may fall this far short of the gaps'. */
  private static final double MIN_STRETCH = 1.25;

  private final Origin endedBy;
  private final boolean firstRun;
  private final SampleSums own = new SampleSums();
  private final SampleSums others = new SampleSums();
  private final Map<JavaPath, Long> callsNs = new HashMap<>();
  private long gaps;
  private long unpausedNs;
  private long hostNs;
  private long monitorNs;
  private List<IdleStack> stacks = List.of();
  private long sampledLockNs;

  GapGroup(Origin endedBy, boolean firstRun) {
    this.endedBy = endedBy;
    this.firstRun = firstRun;
  }

  /** Where the work came from that ended the gaps. */
  public Origin endedBy() {
    return endedBy;
  }

  /** Whether they led to the first op of some path and name. */
  public boolean firstRun() {
    return firstRun;
  }

  public long gaps() {
    return gaps;
  }

  /** The time that went on host code and on locks, longest first. */
  public List<IdleStack> stacks() {
    return stacks;
  }

  /** What other threads were busy with, while this one waited for one of them. */
  public List<IdleStack> meanwhile() {
    long waitedNs = stacks.stream().filter(GapGroup::waitsForOthers).mapToLong(IdleStack::ns).sum();
    return IdleStack.sum(
        others.stacks(
            (double) waitedNs / (double) Math.max(1, Math.max(unpausedNs, others.totalNs()))));
  }

  /** A thread that has no samples has yet to be started, or to be given its first task. */
  private static boolean waitsForOthers(IdleStack stack) {
    return stack.cause() == Cause.LOCK
        || stack.activity().equals(Activities.WAITING)
        || !stack.isSampled();
  }

  void addSample(HostSample sample, boolean isOwn, SampleSums.Room room) {
    (isOwn ? own : others).add(sample, room);
  }

  void addCall(@Nullable JavaPath path, long ns, SampleSums.Room room) {
    if (path != null && ns > 0 && (callsNs.containsKey(path) || room.take())) {
      callsNs.merge(path, ns, Long::sum);
    }
  }

  /** {@code monitorNs} is the flight recorder's, and no part of {@code hostNs}. */
  void addGap(long unpausedNs, long hostNs, long monitorNs) {
    gaps++;
    this.unpausedNs += unpausedNs;
    this.hostNs += hostNs;
    this.monitorNs += monitorNs;
  }

  /** Called once, after everything has been added. */
  void divide() {
    List<IdleStack> ofHost = new ArrayList<>();
    List<IdleStack> ofMonitors = new ArrayList<>();
    double stretch =
        Math.max(MIN_STRETCH, 1 + DEVIATIONS / Math.sqrt((double) Math.max(1, own.count())));
    double scale = scale(unpausedNs, own.totalNs(), stretch);
    own.weightsNs()
        .forEach(
            (sight, weightNs) -> {
              boolean isMeasured = monitorNs > 0 && sight.state() == HostSample.State.BLOCKED;
              (isMeasured ? ofMonitors : ofHost)
                  .add(sight.stack(outsideCallsNs(sight, scale * weightNs.doubleValue())));
            });
    List<IdleStack> host = spread(hostNs, ofHost, stretch, Cause.HOST);
    sampledLockNs =
        host.stream().filter(stack -> stack.cause() == Cause.LOCK).mapToLong(IdleStack::ns).sum();
    stacks =
        IdleStack.sum(
            Stream.concat(
                host.stream(), spread(monitorNs, ofMonitors, stretch, Cause.LOCK).stream()));
    own.weightsNs().clear();
    callsNs.clear();
  }

  /** Samples that fall further short than chance explains stand only for their own time. */
  private static double scale(long wholeNs, long sampledNs, double stretch) {
    double scale = (double) wholeNs / (double) Math.max(1, sampledNs);
    return scale <= stretch ? scale : 1;
  }

  /** The runtime's calls are timed exactly, and have causes of their own. */
  private long outsideCallsNs(SampleSums.Sight sight, double sampledNs) {
    long callNs =
        sight.state() == HostSample.State.NATIVE ? callsNs.getOrDefault(sight.path(), 0L) : 0;
    double chanceNs =
        DEVIATIONS * Math.sqrt(sampledNs * (double) own.totalNs() / (double) own.count());
    double outsideNs = sampledNs - (double) callNs;
    return outsideNs < Math.min(chanceNs, (double) callNs) ? 0 : Math.round(outsideNs);
  }

  /** What the samples cannot account for stays with the line that ended the gaps. */
  private List<IdleStack> spread(long ns, List<IdleStack> sampled, double stretch, Cause cause) {
    long sampledNs = sampled.stream().mapToLong(IdleStack::ns).sum();
    double scale = scale(ns, sampledNs, stretch);
    List<IdleStack> parts = new ArrayList<>();
    long leftNs = ns;
    for (IdleStack stack : sampled) {
      long partNs = (long) (scale * (double) stack.ns());
      parts.add(stack.withNs(partNs));
      leftNs -= partNs;
    }
    boolean isRounding = sampledNs > 0 && leftNs <= sampled.size();
    IdleStack rest =
        isRounding
            ? IdleStack.sum(sampled.stream()).get(0)
            : new IdleStack(endedBy, cause, cause.words(), 0);
    parts.add(rest.withNs(leftNs));
    return parts;
  }

  /** The part of one gap's host time that the samples show to be a wait for a lock. */
  long lockNsOf(long gapsHostNs) {
    return Math.round((double) gapsHostNs * (double) sampledLockNs / (double) Math.max(1, hostNs));
  }

  /** One gap's part of the stacks. */
  Stream<IdleStack> stacksOf(long gapsNs) {
    double share = (double) gapsNs / (double) Math.max(1, hostNs + monitorNs);
    return stacks.stream().map(stack -> stack.withNs(Math.round(share * (double) stack.ns())));
  }
}
