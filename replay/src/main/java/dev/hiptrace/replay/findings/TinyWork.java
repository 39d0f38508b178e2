package dev.hiptrace.replay.findings;

import static java.util.stream.Collectors.toMap;

import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.job.Records;
import dev.hiptrace.replay.text.Units;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.GpuOp;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Kernels and copies so small that asking for them costs more than doing them. */
final class TinyWork implements Rule {
  private static final long TINY_KERNEL_NS = 10_000;
  private static final long TINY_COPY_BYTES = 16 << 10;
  private static final int MIN_LAUNCHES = 500;
  private static final int MIN_COPIES = 200;

  private enum Seen {
    LAUNCH,
    TINY_KERNEL,
    TINY_COPY
  }

  private final Sites<Seen> sites = new Sites<>();

  @Override
  public void observe(ApiCall call) {
    // Captured into a graph, a call costs nothing when the graph runs.
    if (!call.awaitsOp()) {
      return;
    }
    if (call.category() == ApiCall.Category.LAUNCH) {
      sites.add(call, Seen.LAUNCH, Records.durationNs(call), 0);
    } else if (call.category() == ApiCall.Category.COPY
        && call.bytes().orElse(TINY_COPY_BYTES) < TINY_COPY_BYTES) {
      sites.add(call, Seen.TINY_COPY, Records.durationNs(call), call.bytes().orElseThrow());
    }
  }

  @Override
  public void observe(GpuOp op) {
    long durationNs = Records.durationNs(op);
    if (op.kind() == GpuOp.Kind.KERNEL
        && Records.isTimed(op)
        && durationNs < TINY_KERNEL_NS
        && op.hasDuration()
        && !op.inGraph()) {
      sites.add(op, Seen.TINY_KERNEL, durationNs, 0);
    }
  }

  @Override
  public List<Finding> conclude(Jvm jvm) {
    List<Sites.Site<Seen>> all = sites.byCaller(jvm);
    Map<String, Sites.Site<Seen>> launches =
        all.stream()
            .filter(site -> site.key() == Seen.LAUNCH)
            .collect(toMap(Sites.Site::caller, site -> site));
    List<Finding> findings = new ArrayList<>();
    for (Sites.Site<Seen> site : all) {
      Sites.Site<Seen> calls = launches.get(site.caller());
      if (site.key() == Seen.TINY_COPY && site.count() >= MIN_COPIES) {
        findings.add(copies(site));
      } else if (site.key() == Seen.TINY_KERNEL
          && site.count() >= MIN_LAUNCHES
          && calls != null
          && 2 * site.count() >= calls.count()) {
        findings.add(launches(calls, site));
      }
    }
    return findings;
  }

  private static Finding launches(Sites.Site<Seen> calls, Sites.Site<Seen> kernels) {
    return calls.aboutTime(
        "tiny-launches",
        "Many tiny launches",
        "%s of %s ran for under %s, %s on average; a launch call took %s."
            .formatted(
                Units.count(kernels.count()),
                Units.count(Math.max(calls.count(), kernels.count()), "kernel"),
                Units.time(TINY_KERNEL_NS),
                Units.time(kernels.timeNs() / kernels.count()),
                Units.time(calls.timeNs() / calls.count())),
        "Fuse the kernels, give each more data, or capture them in a graph.");
  }

  private static Finding copies(Sites.Site<Seen> site) {
    return site.aboutTime(
        "tiny-copies",
        "Many tiny copies",
        "%s of %s on average took %s."
            .formatted(
                Units.count(site.count(), "copy"),
                Units.bytes(site.bytes() / site.count()),
                Units.time(site.timeNs())),
        "Gather the pieces in one buffer and copy that, or pass small values as kernel arguments.");
  }
}
