package dev.hiptrace.replay.idle;

import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.job.Origin;
import dev.hiptrace.replay.job.Records;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.HostSample;
import dev.hiptrace.trace.JvmPause;
import dev.hiptrace.trace.ThreadRecord;
import dev.hiptrace.trace.TimedRecord;
import dev.hiptrace.trace.TraceRecord;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * Explains idle gaps by what held up the thread whose work ended each. That takes two passes: one
 * for the op that ends a gap, and one for what its thread did before launching it. A Java thread
 * and the native workers that it waits for count as one thread.
 */
final class GapCauses {
  private record Work(Origin origin, String name) {}

  /** Gaps are of like length if they have as many octal digits. */
  private record Likeness(Origin endedBy, boolean firstRun, int digits) {}

  /** Further work is never taken for a first run. */
  private static final int MAX_WORK = 200_000;

  /** A gap of this length has enough samples to be explained by itself, as this many are. */
  private static final long LONG_GAP_NS = 200_000_000;

  private static final int MAX_LONG_GAPS = 20_000;

  /** One device's gaps never overlap, so that their ends order them. */
  private static final class Gaps {
    final Map<Integer, NavigableMap<Long, IdleGap>> byDevice = new TreeMap<>();

    void add(IdleGap gap) {
      byDevice.computeIfAbsent(gap.device(), unused -> new TreeMap<>()).put(gap.endNs(), gap);
    }

    void blame(Cause cause, TimedRecord record, SampleSums.Room room) {
      long endNs = Records.endNs(record);
      for (NavigableMap<Long, IdleGap> gaps : byDevice.values()) {
        for (var next = gaps.higherEntry(record.beginNs());
            next != null && next.getValue().beginNs() < endNs;
            next = gaps.higherEntry(next.getKey())) {
          IdleGap gap = next.getValue();
          long ns = gap.blame(cause, record.beginNs(), endNs);
          if (record instanceof ApiCall call) {
            gap.noteCall(cause, call.name(), Origin.ofCall(call), ns);
            gap.group().addCall(call.path().orElse(null), ns, room);
          }
        }
      }
    }
  }

  private final Gaps all = new Gaps();
  private final Map<Long, Gaps> byThread = new HashMap<>();
  private final Map<Work, Long> firstRunsNs = new HashMap<>();
  private final Map<Integer, Long> firstKernelsNs = new HashMap<>();
  private final List<GapGroup> groups = new ArrayList<>();
  private final Predicate<ThreadRecord> filter;
  private final SampleSums.Room room;
  private final Owners owners;
  private final boolean hasWorkers;

  GapCauses(Jvm jvm, Predicate<ThreadRecord> filter, SampleSums.Room room) {
    this.filter = filter;
    this.room = room;
    owners = new Owners(jvm.attribution());
    hasWorkers = jvm.workers().any();
  }

  void add(IdleGap gap) {
    all.add(gap);
  }

  /** The first pass. */
  void observe(TraceRecord record) {
    if (record instanceof GpuOp op && Records.occupiesGpu(op)) {
      findLaunch(op);
    } else if (hasWorkers && record instanceof ApiCall call) {
      owners.observe(call);
    } else if (hasWorkers && record instanceof HostSample sample && sample.feedsGpu()) {
      owners.observe(sample);
    }
  }

  /** What comes before is start-up. */
  long firstKernelNs(int device) {
    return firstKernelsNs.getOrDefault(device, Long.MAX_VALUE);
  }

  List<GapGroup> groups() {
    return groups;
  }

  /** Between the passes. Returns the gaps that can be explained, by device and time. */
  List<IdleGap> choose() {
    all.byDevice.forEach(
        (device, gaps) ->
            gaps.values()
                .removeIf(gap -> gap.launchNs() == 0 || gap.beginNs() < firstKernelNs(device)));
    List<IdleGap> gaps =
        all.byDevice.values().stream().flatMap(of -> of.values().stream()).toList();
    assign(gaps);
    return gaps;
  }

  private void findLaunch(GpuOp op) {
    int device = op.device().orElse(-1);
    if (op.kind() == GpuOp.Kind.KERNEL && Records.isTimed(op)) {
      firstKernelsNs.merge(device, op.beginNs(), Math::min);
    }
    if (op.callBeginNs().isEmpty()) {
      return;
    }
    Work work = new Work(Origin.ofCall(op), op.name().orElse(""));
    if (firstRunsNs.size() < MAX_WORK || firstRunsNs.containsKey(work)) {
      firstRunsNs.merge(work, op.beginNs(), Math::min);
    }
    NavigableMap<Long, IdleGap> gaps = all.byDevice.get(device);
    IdleGap gap = gaps == null ? null : gaps.get(op.beginNs());
    if (gap != null && gap.launchNs() == 0 && filter.test(op)) {
      gap.endWith(op, op.callBeginNs().getAsLong());
    }
  }

  private void assign(List<IdleGap> gaps) {
    Map<Likeness, GapGroup> alike = new LinkedHashMap<>();
    Map<Origin, NavigableSet<Long>> firstRuns = new HashMap<>();
    firstRunsNs.forEach(
        (work, ns) -> firstRuns.computeIfAbsent(work.origin, unused -> new TreeSet<>()).add(ns));
    for (IdleGap gap : gaps) {
      boolean firstRun =
          leadsToOneOf(gap, firstRuns.getOrDefault(gap.endedBy(), Collections.emptyNavigableSet()));
      long waitNs = gap.launchNs() - gap.beginNs();
      GapGroup group = new GapGroup(gap.endedBy(), firstRun);
      if (waitNs >= LONG_GAP_NS && groups.size() < MAX_LONG_GAPS) {
        groups.add(group);
      } else {
        Likeness likeness =
            new Likeness(gap.endedBy(), firstRun, Long.toOctalString(waitNs).length());
        group = alike.merge(likeness, group, (known, fresh) -> known);
      }
      gap.assign(owners.threadOf(gap.endedBy(), gap.threadId()), group);
      byThread.computeIfAbsent(gap.threadId(), unused -> new Gaps()).add(gap);
    }
    groups.addAll(alike.values());
  }

  /** A library that has built a new kernel may begin with a familiar op, such as a fill. */
  private static boolean leadsToOneOf(IdleGap gap, NavigableSet<Long> beginsNs) {
    Long nextNs = beginsNs.ceiling(gap.endNs());
    return nextNs != null && nextNs - gap.endNs() <= (gap.endNs() - gap.beginNs()) / 10;
  }

  /** The second pass. */
  void blame(TraceRecord record) {
    if (record instanceof ApiCall call) {
      boolean waits =
          call.category() == ApiCall.Category.SYNC
              || (call.category() == ApiCall.Category.COPY && call.awaitsOp() && !call.isAsync());
      blame(
          owners.threadOf(Origin.ofCall(call), call.threadId()),
          waits ? Cause.SYNC : Cause.RUNTIME,
          call);
    } else if (record instanceof HostSample sample) {
      place(sample);
    } else if (record instanceof JvmPause pause) {
      switch (pause.cause()) {
        case GC -> all.blame(Cause.GC, pause, room);
        case SAFEPOINT -> all.blame(Cause.SAFEPOINT, pause, room);
        case MONITOR -> blame(pause.threadId().orElse(0), Cause.LOCK, pause);
      }
    }
  }

  private void blame(long threadId, Cause cause, TimedRecord record) {
    Gaps gaps = byThread.get(threadId);
    if (gaps != null) {
      gaps.blame(cause, record, room);
    }
  }

  /**
   * A sample counts in full for the gap that its moment lies in. Cutting it off at the gap's begin
   * would take time from whatever a thread does first.
   */
  private void place(HostSample sample) {
    boolean isAtWork =
        sample.state() == HostSample.State.RUNNING || sample.state() == HostSample.State.NATIVE;
    for (NavigableMap<Long, IdleGap> gaps : all.byDevice.values()) {
      var next = gaps.ceilingEntry(sample.beginNs());
      IdleGap gap = next == null ? null : next.getValue();
      if (gap != null && gap.beginNs() < sample.beginNs() && sample.beginNs() <= gap.launchNs()) {
        boolean isOwn = sample.threadId() == gap.threadId();
        if (isOwn || isAtWork) {
          gap.group().addSample(sample, isOwn, room);
        }
      }
    }
  }
}
