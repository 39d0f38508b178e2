package dev.hiptrace.replay.findings;

import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.job.Records;
import dev.hiptrace.replay.measure.BusyTime;
import dev.hiptrace.replay.text.Units;
import dev.hiptrace.trace.GpuOp;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Times in which a GPU had nothing to do, and why. Start-up, before its first kernel, is exempt.
 */
final class IdleGaps implements Rule {
  private static final long MIN_GAP_NS = 50_000;
  private static final int MAX_GAPS = 200_000;

  /** A cause is reported if it cost at least this much time, and this share of the GPUs'. */
  enum Cause {
    GC(
        "gc",
        "garbage collection",
        20,
        0.02,
        "Allocate less, queue more work ahead, or use a concurrent collector such as ZGC."),
    SAFEPOINT(
        "safepoint",
        "safepoints",
        20,
        0.02,
        "Find the VM operation in the timeline, or with -Xlog:safepoint."),
    LOCK(
        "lock",
        "a lock wait",
        20,
        0.02,
        "Launch outside the lock, or hold it for less time in other threads."),
    SYNC(
        "sync",
        "a sync",
        100,
        0.1,
        "Give each GPU its next work before waiting, and wait for an event rather than for everything."),
    RUNTIME(
        "runtime",
        "slow runtime calls",
        100,
        0.1,
        "Move those calls out of the loop, or queue work before making them."),
    HOST(
        "host",
        "host code",
        100,
        0.1,
        "Queue the next work before that code runs, or run it on another thread. jvmEvents=jfr tells lock waits apart.");

    final String id;
    final String words;
    final long minNs;
    final double minShare;
    final String advice;

    Cause(String id, String words, long minMs, double minShare, String advice) {
      this.id = id;
      this.words = words;
      this.minNs = minMs * 1_000_000;
      this.minShare = minShare;
      this.advice = advice;
    }

    /** These strike wherever a thread happens to be, so one finding covers all callers. */
    boolean stopsAllThreads() {
      return this == GC || this == SAFEPOINT;
    }
  }

  private static final class Device {
    final BusyTime time = new BusyTime();
    long firstKernelNs = Long.MAX_VALUE;
  }

  private final Map<Integer, Device> devices = new TreeMap<>();

  @Override
  public void observe(GpuOp op) {
    if (Records.isTimed(op) && Records.occupiesGpu(op)) {
      Device device = devices.computeIfAbsent(op.device().orElse(-1), unused -> new Device());
      device.time.add(op);

      if (op.kind() == GpuOp.Kind.KERNEL) {
        device.firstKernelNs = Math.min(device.firstKernelNs, op.beginNs());
      }
    }
  }

  @Override
  public List<Finding> conclude(Jvm jvm) {
    GapCauses causes = new GapCauses();
    long activeNs = 0;
    for (Map.Entry<Integer, Device> entry : devices.entrySet()) {
      Device device = entry.getValue();
      List<BusyTime.Gap> gaps =
          device.time.gaps(jvm).stream()
              .filter(gap -> gap.beginNs() >= device.firstKernelNs)
              .toList();
      activeNs += device.time.busyNs() + gaps.stream().mapToLong(BusyTime.Gap::durationNs).sum();
      List<BusyTime.Gap> notable =
          gaps.stream().filter(gap -> gap.durationNs() >= MIN_GAP_NS).toList();
      int maxGaps = MAX_GAPS / devices.size();
      if (notable.size() > maxGaps) {
        jvm.coverage()
            .noteLimit(
                "Findings explain only the "
                    + Units.count(maxGaps)
                    + " longest idle gaps of a GPU.");
      }
      notable.stream()
          .sorted(Comparator.comparingLong(BusyTime.Gap::durationNs).reversed())
          .limit(maxGaps)
          .forEach(gap -> causes.add(entry.getKey(), gap));
    }
    if (!jvm.coverage().hasAllCalls() || causes.totalNs() < Cause.GC.minNs) {
      return List.of();
    }
    Map<List<Object>, Sites.Site<GapCauses.Blame>> sites = new LinkedHashMap<>();
    for (Sites.Site<GapCauses.Blame> site : causes.explain(jvm).byCaller(jvm)) {
      sites.merge(
          List.of(site.key().cause(), site.key().cause().stopsAllThreads() ? "" : site.caller()),
          site,
          Sites.Site::plus);
    }
    List<Finding> findings = new ArrayList<>();
    for (Sites.Site<GapCauses.Blame> site : sites.values()) {
      double share = (double) site.timeNs() / (double) activeNs;
      if (site.timeNs() >= site.key().cause().minNs && share >= site.key().cause().minShare) {
        findings.add(finding(site, share));
      }
    }
    return findings;
  }

  private static Finding finding(Sites.Site<GapCauses.Blame> site, double share) {
    Cause cause = site.key().cause();
    String call = site.key().call();
    return site.aboutTime(
        "idle-" + cause.id,
        "GPU idle during " + cause.words,
        "The GPU waited %s in %s, %s of its time, %sfor the work from this line.%s"
            .formatted(
                Units.time(site.timeNs()),
                Units.count(site.count(), "gap"),
                Units.percent(share),
                cause.stopsAllThreads() ? "most of all " : "",
                call.isEmpty() ? "" : " The thread was mostly in " + call + "."),
        cause.advice);
  }
}
