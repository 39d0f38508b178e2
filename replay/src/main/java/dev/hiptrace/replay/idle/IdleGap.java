package dev.hiptrace.replay.idle;

import static java.util.Objects.requireNonNull;

import dev.hiptrace.replay.job.Origin;
import dev.hiptrace.replay.measure.BusyTime;
import dev.hiptrace.trace.GpuOp;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A time in which a GPU had no work, and what held up the thread whose work ended it. */
public final class IdleGap {
  private static final List<Cause> CAUSES = List.of(Cause.values());
  private static final int MAX_SAMPLED_STACKS = 5;

  private final int device;
  private final long beginNs;
  private final long endNs;
  private final long[] causeNs = new long[CAUSES.size()];
  private final GapCalls calls = new GapCalls();
  private Origin endedBy = Origin.UNKNOWN;
  private long threadId;
  private long launchNs;
  private @Nullable GapGroup group;

  IdleGap(int device, BusyTime.Gap gap) {
    this.device = device;
    beginNs = gap.beginNs();
    endNs = gap.endNs();
  }

  /** The ordinal, or -1. */
  public int device() {
    return device;
  }

  public long beginNs() {
    return beginNs;
  }

  public long endNs() {
    return endNs;
  }

  /** Where the op came from that ended the gap. */
  public Origin endedBy() {
    return endedBy;
  }

  /** Of the thread that launched that op, or of the Java thread that a native worker did it for. */
  public long threadId() {
    return threadId;
  }

  /** Whether that op, or one right after it, was the first of its path and name. */
  public boolean firstRun() {
    return group().firstRun();
  }

  /** The call in which most of this cause's time went, or empty. */
  public String longestCall(Cause cause) {
    return calls.longest(cause).map(IdleStack::activity).orElse("");
  }

  /** Those that took any time. They add up to the gap. */
  public Map<Cause, Long> nsByCause() {
    long lockNs = group().lockNsOf(ns(Cause.HOST));
    Map<Cause, Long> parts = new EnumMap<>(Cause.class);
    for (Cause cause : CAUSES) {
      long ns = ns(cause) + (cause == Cause.LOCK ? lockNs : cause == Cause.HOST ? -lockNs : 0);
      if (ns > 0) {
        parts.put(cause, ns);
      }
    }
    return parts;
  }

  /** The longest few. A short gap has the same mix of host code as the others of its group. */
  public List<IdleStack> stacks() {
    return IdleStack.sum(
        Stream.concat(
            measuredStacks(),
            group().stacksOf(ns(Cause.HOST) + ns(Cause.LOCK)).limit(MAX_SAMPLED_STACKS)));
  }

  /** The time in calls and in the JVM's pauses, which needs no samples. */
  Stream<IdleStack> measuredStacks() {
    return CAUSES.stream()
        .filter(cause -> (cause.isInCall() || cause.stopsAllThreads()) && ns(cause) > 0)
        .flatMap(cause -> stacksOf(cause).stream());
  }

  private List<IdleStack> stacksOf(Cause cause) {
    List<IdleStack> inCalls = calls.divide(cause, ns(cause));
    return inCalls.isEmpty()
        ? List.of(new IdleStack(endedBy, cause, cause.words(), ns(cause)))
        : inCalls;
  }

  private long ns(Cause cause) {
    return causeNs[cause.ordinal()];
  }

  /** When the op's call began, within the gap; zero until that op has been found. */
  long launchNs() {
    return launchNs;
  }

  GapGroup group() {
    return requireNonNull(group);
  }

  void endWith(GpuOp op, long callBeginNs) {
    endedBy = Origin.ofCall(op);
    threadId = op.threadId();
    launchNs = Math.max(beginNs, Math.min(callBeginNs, endNs));
    if (launchNs > beginNs) {
      noteCall(Cause.RUNTIME, op.callName().orElse(""), endedBy, endNs - launchNs);
    }
  }

  void assign(long ownerId, GapGroup itsGroup) {
    threadId = ownerId;
    group = itsGroup;
  }

  /** Returns how much of that time lies between the gap's begin and the launch. */
  long blame(Cause cause, long fromNs, long toNs) {
    long ns = Math.max(0, Math.min(toNs, launchNs) - Math.max(fromNs, beginNs));
    causeNs[cause.ordinal()] += ns;
    return ns;
  }

  void noteCall(Cause cause, String name, Origin caller, long ns) {
    if (!name.isEmpty() && ns > 0) {
      calls.add(new IdleStack(caller, cause, name, ns));
    }
  }

  /** Causes may overlap; the earlier in their order wins, and host code gets what is left. */
  void settle() {
    // A collection is a safepoint too.
    causeNs[Cause.SAFEPOINT.ordinal()] -= ns(Cause.GC);
    long leftNs = launchNs - beginNs;
    for (Cause cause : CAUSES) {
      long ns = cause == Cause.HOST ? leftNs : Math.max(0, Math.min(ns(cause), leftNs));
      causeNs[cause.ordinal()] = ns;
      leftNs -= ns;
    }
    long unpausedNs = launchNs - beginNs - ns(Cause.GC) - ns(Cause.SAFEPOINT);
    group().addGap(unpausedNs, ns(Cause.HOST), ns(Cause.LOCK));
    // Work that was queued before the gap began was waiting for an event or another device.
    causeNs[(launchNs == beginNs ? Cause.SYNC : Cause.RUNTIME).ordinal()] += endNs - launchNs;
  }
}
