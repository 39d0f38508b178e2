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

  private enum Wait {
    SYNC,
    ROUND_TRIP
  }

  /** What one thread has done since it last launched onto an empty queue. */
  private static final class Cycle {
    int launches;
    @Nullable JavaPath launchPath;
    long beginNs;
    boolean waited;
    Origin waiter = Origin.UNKNOWN;
    boolean onWorker;
    long endNs;
    boolean copiedBack;
  }

  private static final class Sum {
    long count;
    long totalNs;

    void add(long ns) {
      count++;
      totalNs += ns;
    }
  }

  private record Pair(@Nullable JavaPath launch, Origin waiter, Wait kind) {}

  private final LongObjectHashMap<Cycle> cycles = new LongObjectHashMap<>();
  private final Map<@Nullable JavaPath, Sum> kernels = new HashMap<>();
  private final Map<Pair, Sum> pairs = new LinkedHashMap<>();

  private final Moments workersLaunches = new Moments();

  /** Threads' records come in no order, so those launches can be heeded only in a second pass. */
  private boolean secondPass;

  @Override
  public void observe(ApiCall call) {
    switch (call.category()) {
      case LAUNCH -> launched(call, 1);
      // A graph is a batch already.
      case GRAPH_LAUNCH -> launched(call, 2);
      case SYNC -> waited(call, false);
      case COPY -> {
        if (call.direction().orElse(null) == Direction.DEVICE_TO_HOST) {
          waited(call, true);
        }
      }
      default -> {}
    }
  }

  private void launched(ApiCall call, int launches) {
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
      cycle.launchPath = call.path().orElse(null);
      cycle.beginNs = call.beginNs();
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
    if (!cycle.waited && !(copiesBack && call.isAsync())) {
      cycle.waited = true;
      cycle.endNs = Records.endNs(call);
    }
  }

  private void close(Cycle cycle) {
    if (cycle.waited && cycle.launches == 1 && !hasOthersLaunches(cycle)) {
      Wait kind = cycle.copiedBack ? Wait.ROUND_TRIP : Wait.SYNC;
      Pair pair = new Pair(cycle.launchPath, cycle.waiter, kind);
      if (pairs.size() >= MAX_ENTRIES && !pairs.containsKey(pair)) {
        pair = new Pair(null, Origin.UNKNOWN, kind);
      }
      pairs
          .computeIfAbsent(pair, unused -> new Sum())
          .add(Math.max(0, cycle.endNs - cycle.beginNs));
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
          .computeIfAbsent(op.path().orElse(null), unused -> new Sum())
          .add(Records.durationNs(op));
    }
  }

  @Override
  public List<Finding> conclude(Jvm jvm) {
    // Missing launches would make a batch look like a single one.
    if (!jvm.coverage().hasAllCalls()) {
      return List.of();
    }
    List<Finding> findings = findings(jvm);
    if (findings.isEmpty() || workersLaunches.isEmpty()) {
      return findings;
    }
    secondPass = true;
    pairs.clear();
    jvm.read(
        record -> {
          if (record instanceof ApiCall call) {
            observe(call);
          }
        });
    return findings(jvm);
  }

  private List<Finding> findings(Jvm jvm) {
    closeAll();
    Sites<Wait> sites = new Sites<>();
    pairs.forEach(
        (pair, waits) -> {
          Sum kernel = kernels.get(pair.launch);
          long kernelNs = kernel == null ? 0 : kernel.totalNs / kernel.count * waits.count;
          sites.add(pair.waiter, pair.kind, waits.count, Math.max(0, waits.totalNs - kernelNs), 0);
        });
    return sites.byCaller(jvm).stream()
        .filter(site -> site.count() >= MIN_WAITS)
        .map(WaitPerLaunch::finding)
        .toList();
  }

  private static Finding finding(Sites.Site<Wait> site) {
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
