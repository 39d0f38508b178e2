package dev.hiptrace.replay.findings;

import static java.util.Objects.requireNonNull;

import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.job.Origin;
import dev.hiptrace.replay.job.Records;
import dev.hiptrace.replay.text.Units;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.GpuOp;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Tells what copy calls cost from the time in which they only waited for earlier work, which would
 * have to run anyway. The ops show the difference: each knows when its call began.
 */
final class CopyCosts<K> {
  /** On an idle GPU, a copy starts this soon after its call, which returns this soon after it. */
  private static final long LATENCY_NS = 20_000;

  /** A runtime may first stage or pin pageable memory, at no less than this rate. */
  private static final long STAGED_BYTES_PER_NS = 4;

  private static final int MAX_PATHS = 100_000;

  /**
   * The site has the calls' whole time.
   *
   * @param startUp whether they loaded data, such as weights, for kernels that then ran for longer
   */
  record Cost<K>(Sites.Site<K> site, long ownNs, boolean startUp) {
    Problem atStake(Problem problem) {
      problem.savingNs(ownNs);
      return startUp ? problem.beforeFirstKernel() : problem;
    }

    String describe() {
      String held = "held up the thread for " + Units.time(site.timeNs());
      long waitedNs = site.timeNs() - ownNs;
      return waitedNs < site.timeNs() / 10
          ? held + "."
          : held + ", but for " + Units.time(waitedNs) + " of that it waited for earlier work.";
    }
  }

  private final Sites<K> calls = new Sites<>();
  private final Sites<K> ops = new Sites<>();
  private final Map<Origin, Long> lastCallNs = new HashMap<>();
  private long firstKernelNs = Long.MAX_VALUE;
  private long lastKernelNs = Long.MIN_VALUE;

  /** Takes every op, selected or not. */
  void noteKernel(GpuOp op) {
    if (op.kind() == GpuOp.Kind.KERNEL && Records.isTimed(op)) {
      firstKernelNs = Math.min(firstKernelNs, op.beginNs());
      lastKernelNs = Math.max(lastKernelNs, Records.endNs(op));
    }
  }

  void add(ApiCall call, K key) {
    if (lastCallNs.size() < MAX_PATHS) {
      lastCallNs.merge(Origin.ofCall(call), call.beginNs(), Math::max);
    }
    calls.add(call, key, Records.durationNs(call), call.bytes().orElse(0));
  }

  void add(GpuOp op, K key) {
    if (Records.isTimed(op) && op.callBeginNs().isPresent() && !op.inGraph()) {
      long stagingNs = op.pageable().orElse(false) ? op.bytes().orElse(0) / STAGED_BYTES_PER_NS : 0;
      long delayNs = Math.max(0, op.beginNs() - op.callBeginNs().getAsLong());
      long startNs = Math.min(delayNs, LATENCY_NS + stagingNs);
      ops.add(op, key, startNs + Records.durationNs(op) + LATENCY_NS, 0);
    }
  }

  List<Cost<K>> byCaller(Jvm jvm) {
    Map<List<Object>, Long> usualNs = new HashMap<>();
    for (Sites.Site<K> site : ops.byCaller(jvm)) {
      usualNs.put(List.of(site.caller(), site.key()), site.timeNs() / site.count());
    }
    Map<String, Long> lastOfLine = new HashMap<>();
    lastCallNs.forEach(
        (origin, ns) -> lastOfLine.merge(jvm.attribution().lineToFix(origin), ns, Math::max));
    List<Cost<K>> costs = new ArrayList<>();
    for (Sites.Site<K> site : calls.byCaller(jvm)) {
      Long eachNs = usualNs.get(List.of(site.caller(), site.key()));
      boolean waited = eachNs != null && eachNs < site.timeNs() / site.count();
      long ownNs = waited ? requireNonNull(eachNs) * site.count() : site.timeNs();
      long lastNs = lastOfLine.getOrDefault(site.caller(), Long.MAX_VALUE);
      costs.add(new Cost<>(site, ownNs, isStartUp(jvm, lastNs, ownNs)));
    }
    return costs;
  }

  /** A trace that began late does not show the first kernel. */
  private boolean isStartUp(Jvm jvm, long lastNs, long ownNs) {
    return jvm.coverage().isOnFromStart()
        && !jvm.coverage().hasAgedOut()
        && lastCallNs.size() < MAX_PATHS
        && lastNs < firstKernelNs
        && lastKernelNs > firstKernelNs + Math.min(ownNs, Long.MAX_VALUE - firstKernelNs);
  }
}
