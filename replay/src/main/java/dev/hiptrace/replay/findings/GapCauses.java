package dev.hiptrace.replay.findings;

import dev.hiptrace.replay.findings.IdleGaps.Cause;
import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.job.Origin;
import dev.hiptrace.replay.job.Records;
import dev.hiptrace.replay.measure.BusyTime;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.JvmPause;
import dev.hiptrace.trace.TimedRecord;
import dev.hiptrace.trace.TraceRecord;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/**
 * Explains idle gaps by what held up the thread whose work ended each. That takes two passes: one
 * for the op that ends a gap, and one for what its thread did before launching it. A Java thread
 * and the native workers that it waits for count as one thread.
 */
final class GapCauses {
  /**
   * What a part of a gap went on.
   *
   * @param call the one in which the thread spent longest, or empty
   * @param firstRun whether the gap ended with the first op of its path and name
   */
  record Blame(Cause cause, String call, boolean firstRun) {}

  private record Work(Origin origin, String name) {}

  /** Further work is never taken for a first run. */
  private static final int MAX_WORK = 200_000;

  private static final Cause[] CAUSES = Cause.values();

  private static final class Gap {
    final long beginNs;
    final long endNs;
    final long[] causeNs = new long[CAUSES.length];
    Origin origin = Origin.UNKNOWN;
    String opName = "";
    long threadId;
    long launchNs;
    String longestCall = "";
    long longestCallNs;

    Gap(BusyTime.Gap gap) {
      beginNs = gap.beginNs();
      endNs = gap.endNs();
    }

    void noteCall(String name, long ns) {
      if (ns > longestCallNs) {
        longestCall = name;
        longestCallNs = ns;
      }
    }
  }

  /** One device's gaps never overlap, so that their ends order them. */
  private static final class Gaps {
    final Map<Integer, NavigableMap<Long, Gap>> byDevice = new TreeMap<>();

    void add(int device, Gap gap) {
      byDevice.computeIfAbsent(device, unused -> new TreeMap<>()).put(gap.endNs, gap);
    }

    void blame(Cause cause, TimedRecord record) {
      long endNs = Records.endNs(record);
      for (NavigableMap<Long, Gap> gaps : byDevice.values()) {
        for (var next = gaps.higherEntry(record.beginNs());
            next != null && next.getValue().beginNs < endNs;
            next = gaps.higherEntry(next.getKey())) {
          Gap gap = next.getValue();
          long ns =
              Math.max(0, Math.min(endNs, gap.launchNs) - Math.max(record.beginNs(), gap.beginNs));
          gap.causeNs[cause.ordinal()] += ns;
          if (record instanceof ApiCall call) {
            gap.noteCall(call.name(), ns);
          }
        }
      }
    }
  }

  private final Gaps all = new Gaps();
  private final Map<Long, Gaps> byThread = new HashMap<>();
  private final Map<Work, Long> firstRunsNs = new HashMap<>();
  private long totalNs;

  void add(int device, BusyTime.Gap gap) {
    all.add(device, new Gap(gap));
    totalNs += gap.durationNs();
  }

  long totalNs() {
    return totalNs;
  }

  Sites<Blame> explain(Jvm jvm) {
    Owners owners = new Owners(jvm.attribution());
    boolean hasWorkers = jvm.workers().any();
    jvm.read(
        record -> {
          findLaunch(record);
          if (hasWorkers && record instanceof ApiCall call) {
            owners.observe(call);
          }
        });
    all.byDevice.forEach(
        (device, gaps) ->
            gaps.values().stream()
                .filter(gap -> gap.launchNs != 0)
                .forEach(
                    gap ->
                        byThread
                            .computeIfAbsent(
                                owners.threadOf(gap.origin, gap.threadId), unused -> new Gaps())
                            .add(device, gap)));
    jvm.read(record -> blame(record, owners));
    Sites<Blame> sites = new Sites<>();
    for (NavigableMap<Long, Gap> gaps : all.byDevice.values()) {
      Set<Origin> seen = new HashSet<>();
      for (Gap gap : gaps.values()) {
        boolean firstRun =
            Objects.equals(firstRunsNs.get(new Work(gap.origin, gap.opName)), gap.endNs);
        share(gap, firstRun, seen.add(gap.origin), sites);
      }
    }
    return sites;
  }

  private void findLaunch(TraceRecord record) {
    if (record instanceof GpuOp op && Records.occupiesGpu(op) && op.callBeginNs().isPresent()) {
      Work work = new Work(Origin.ofCall(op), op.name().orElse(""));
      if (firstRunsNs.size() < MAX_WORK || firstRunsNs.containsKey(work)) {
        firstRunsNs.merge(work, op.beginNs(), Math::min);
      }
      int device = op.device().orElse(-1);
      NavigableMap<Long, Gap> gaps = all.byDevice.get(device);
      Gap gap = gaps == null ? null : gaps.get(op.beginNs());
      if (gap != null && gap.launchNs == 0) {
        gap.origin = work.origin;
        gap.opName = work.name;
        gap.threadId = op.threadId();
        gap.launchNs = Math.max(gap.beginNs, Math.min(op.callBeginNs().getAsLong(), gap.endNs));
        if (gap.launchNs > gap.beginNs) {
          gap.noteCall(op.callName().orElse(""), gap.endNs - gap.launchNs);
        }
      }
    }
  }

  private void blame(TraceRecord record, Owners owners) {
    if (record instanceof ApiCall call) {
      boolean waits =
          call.category() == ApiCall.Category.SYNC
              || (call.category() == ApiCall.Category.COPY && call.awaitsOp() && !call.isAsync());
      blame(
          owners.threadOf(Origin.ofCall(call), call.threadId()),
          waits ? Cause.SYNC : Cause.RUNTIME,
          call);
    } else if (record instanceof JvmPause pause) {
      switch (pause.cause()) {
        case GC -> all.blame(Cause.GC, pause);
        case SAFEPOINT -> all.blame(Cause.SAFEPOINT, pause);
        case MONITOR -> blame(pause.threadId().orElse(0), Cause.LOCK, pause);
      }
    }
  }

  private void blame(long threadId, Cause cause, TimedRecord record) {
    Gaps gaps = byThread.get(threadId);
    if (gaps != null) {
      gaps.blame(cause, record);
    }
  }

  /** Causes may overlap; the earlier in their order wins, and host code gets what is left. */
  private static void share(Gap gap, boolean firstRun, boolean firstOfItsPath, Sites<Blame> sites) {
    if (gap.launchNs == 0) {
      return;
    }
    // A collection is a safepoint too.
    gap.causeNs[Cause.SAFEPOINT.ordinal()] -= gap.causeNs[Cause.GC.ordinal()];
    // Work that was queued before the gap began was waiting for an event or another device.
    Cause afterLaunch = gap.launchNs == gap.beginNs ? Cause.SYNC : Cause.RUNTIME;
    long leftNs = gap.launchNs - gap.beginNs;
    for (Cause cause : CAUSES) {
      long ns =
          cause == Cause.HOST
              ? leftNs
              : Math.max(0, Math.min(gap.causeNs[cause.ordinal()], leftNs));
      leftNs -= ns;
      ns += cause == afterLaunch ? gap.endNs - gap.launchNs : 0;

      if (ns > 0) {
        boolean first = firstRun || (cause == Cause.RUNTIME && firstOfItsPath);
        boolean inCall = cause == Cause.SYNC || cause == Cause.RUNTIME;
        sites.add(gap.origin, new Blame(cause, inCall ? gap.longestCall : "", first), 1, ns, 0);
      }
    }
  }
}
