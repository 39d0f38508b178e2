package dev.hiptrace.replay.findings;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.job.Origin;
import dev.hiptrace.replay.job.Records;
import dev.hiptrace.replay.text.Units;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.Direction;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.JavaPath;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** A thread that waits for each kernel before it launches the next, so that the queue runs dry. */
final class WaitPerLaunch implements Rule {
  private static final int MIN_WAITS = 20;
  private static final int MAX_ENTRIES = 100_000;

  /** A launch call that takes longer is loading code or setting up a queue. */
  private static final long MAX_LAUNCH_NS = 200_000;

  private enum Wait {
    SYNC,
    ROUND_TRIP
  }

  /** What one thread has done since it last launched onto an empty queue. */
  private static final class Cycle {
    int launches;
    boolean selected;
    @Nullable JavaPath launchPath;
    long beginNs;
    boolean waited;
    Origin waiter = Origin.UNKNOWN;
    boolean onWorker;
    long endNs;
    long inCallsNs;
    boolean copiedBack;
  }

  private static final class Cycles {
    /** From each launch to the end of its wait. */
    final SteadySum whole = new SteadySum();

    /** The part of that in the two calls. What the thread does between them, it would do anyway. */
    final SteadySum inCalls = new SteadySum();
  }

  private record Pair(@Nullable JavaPath launch, Origin waiter, Wait kind) {}

  private final LongObjectHashMap<Cycle> cycles = new LongObjectHashMap<>();
  private final Map<@Nullable JavaPath, SteadySum> kernels = new HashMap<>();
  private final Map<Pair, Cycles> pairs = new LinkedHashMap<>();

  private final Moments workersLaunches = new Moments();

  /** Threads' records come in no order, so those launches can be heeded only in a second pass. */
  private boolean secondPass;

  @Override
  public void observe(ApiCall call) {
    follow(call, true);
  }

  @Override
  public void observeOther(ApiCall call) {
    follow(call, false);
  }

  /** A cycle counts if its launch is selected. */
  private void follow(ApiCall call, boolean selected) {
    switch (call.category()) {
      case LAUNCH -> launched(call, 1, selected);
      // A graph is a batch already.
      case GRAPH_LAUNCH -> launched(call, 2, selected);
      case SYNC -> waited(call, false);
      case COPY -> {
        if (call.direction().orElse(null) == Direction.DEVICE_TO_HOST) {
          waited(call, true);
        }
      }
      default -> {}
    }
  }

  private void launched(ApiCall call, int launches, boolean selected) {
    if (!Records.succeeded(call)) {
      return;
    }
    boolean onWorker = Origin.Link.of(call) != Origin.Link.OWN_THREAD;
    if (onWorker && !secondPass) {
      workersLaunches.add(call.beginNs());
    }
    Cycle cycle = cycles.get(call.threadId());
    if (cycle == null || cycle.waited) {
      if (cycle != null) {
        close(cycle);
      } else if (cycles.size() == MAX_ENTRIES) {
        closeAll();
      }
      cycle = new Cycle();
      cycle.selected = selected;
      cycle.launchPath = call.path().orElse(null);
      cycle.inCallsNs = Math.min(Records.durationNs(call), MAX_LAUNCH_NS);
      cycle.beginNs = Records.endNs(call) - cycle.inCallsNs;
      cycle.onWorker = onWorker;
      cycles.put(call.threadId(), cycle);
    }
    cycle.launches = Math.min(2, cycle.launches + launches);
  }

  private void waited(ApiCall call, boolean copiesBack) {
    Cycle cycle = cycles.get(call.threadId());
    if (cycle == null) {
      return;
    }
    if (copiesBack ? !cycle.copiedBack : !cycle.copiedBack && !cycle.waited) {
      cycle.waiter = Origin.ofCall(call);
    }
    cycle.copiedBack |= copiesBack;
    if (!cycle.waited) {
      cycle.inCallsNs += Records.durationNs(call);
      // Even the Async form of a copy returns only once it has filled pageable memory.
      cycle.waited = !copiesBack || !call.isAsync() || call.pageable().orElse(false);
      cycle.endNs = Records.endNs(call);
    }
  }

  private void close(Cycle cycle) {
    if (cycle.selected && cycle.waited && cycle.launches == 1 && !hasOthersLaunches(cycle)) {
      Wait kind = cycle.copiedBack ? Wait.ROUND_TRIP : Wait.SYNC;
      Pair pair = new Pair(cycle.launchPath, cycle.waiter, kind);
      if (pairs.size() >= MAX_ENTRIES && !pairs.containsKey(pair)) {
        pair = new Pair(null, Origin.UNKNOWN, kind);
      }
      Cycles sums = pairs.computeIfAbsent(pair, unused -> new Cycles());
      sums.whole.add(cycle.beginNs, Math.max(0, cycle.endNs - cycle.beginNs));
      sums.inCalls.add(cycle.beginNs, cycle.inCallsNs);
    }
  }

  /**
   * A Java thread may have had a worker launch more before it waited. A worker's launch and wait
   * belong together only within one Java call, as that thread may launch between two of them.
   */
  private boolean hasOthersLaunches(Cycle cycle) {
    return cycle.onWorker
        ? !Objects.equals(cycle.launchPath, cycle.waiter.path())
        : secondPass && workersLaunches.anyBetween(cycle.beginNs, cycle.endNs);
  }

  private void closeAll() {
    LongStream.of(cycles.keys().toArray()).sorted().forEach(thread -> close(cycles.get(thread)));
    cycles.clear();
  }

  @Override
  public void observe(GpuOp op) {
    if (op.kind() == GpuOp.Kind.KERNEL) {
      kernels
          .computeIfAbsent(op.path().orElse(null), unused -> new SteadySum())
          .add(op.beginNs(), Records.durationNs(op));
    }
  }

  @Override
  public List<Problem> conclude(Jvm jvm) {
    // Missing launches would make a batch look like a single one.
    if (!jvm.coverage().hasAllCalls()) {
      return List.of();
    }
    List<Problem> findings = findings(jvm);
    if (findings.isEmpty() || workersLaunches.isEmpty()) {
      return findings;
    }
    secondPass = true;
    pairs.clear();
    jvm.read(
        record -> {
          if (record instanceof ApiCall call) {
            follow(call, jvm.selection().includes(call));
          }
        });
    return findings(jvm);
  }

  private List<Problem> findings(Jvm jvm) {
    closeAll();
    Sites<Wait> sites = new Sites<>();
    pairs.forEach(
        (pair, waits) -> {
          SteadySum kernel = kernels.get(pair.launch);
          long count = waits.whole.count();
          long kernelNs = kernel == null ? 0 : kernel.totalNs() / kernel.count() * count;
          long savedNs = Math.min(waits.whole.totalNs() - kernelNs, waits.inCalls.totalNs());
          sites.add(pair.waiter, pair.kind, count, Math.max(0, savedNs), 0);
        });
    return sites.byCaller(jvm).stream()
        .filter(site -> site.count() >= MIN_WAITS)
        .map(
            site ->
                finding(site)
                    .inFramework(
                        "This operation waits for the GPU, as reading a value or a size does. Use it less often, or on larger batches."))
        .toList();
  }

  private static Problem finding(Sites.Site<Wait> site) {
    String times = Units.count(site.count(), "time");
    String cost = " The waits took " + Units.time(site.timeNs()) + " longer than the kernels.";
    return switch (site.key()) {
      case SYNC ->
          site.aboutTime(
              "sync-per-launch",
              "A sync after every launch",
              times + ", the thread launched one kernel and waited for it." + cost,
              "Queue several launches, then sync once: a stream keeps them in order.");
      case ROUND_TRIP ->
          site.aboutTime(
              "round-trip-per-launch",
              "A round trip for every launch",
              times
                  + ", the thread launched one kernel and waited for its result on the host."
                  + cost,
              "Keep data on the GPU between kernels, or overlap the copies on a second stream.");
    };
  }
}
