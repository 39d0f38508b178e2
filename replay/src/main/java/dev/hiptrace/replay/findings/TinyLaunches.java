package dev.hiptrace.replay.findings;

import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.job.Records;
import dev.hiptrace.replay.text.Units;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.GpuOp;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Kernels so small that asking for them costs more than running them. */
final class TinyLaunches implements Rule {
  private static final long TINY_NS = 10_000;
  private static final int MIN_LAUNCHES = 500;
  private static final int MAX_LINES_NAMED = 5;

  /** A kernel that starts this soon after its call found the GPU waiting for it. */
  private static final long PROMPT_NS = 50_000;

  private enum Seen {
    LAUNCH,
    TINY_KERNEL,
    /** One that waited behind other work, which hid the time of its launch. */
    QUEUED_TINY_KERNEL
  }

  private record Line(Sites.Site<Seen> calls, Sites.Site<Seen> kernels, long savedNs) {
    Line plus(Line other) {
      return new Line(
          calls.plus(other.calls), kernels.plus(other.kernels), savedNs + other.savedNs);
    }
  }

  private final Sites<Seen> sites = new Sites<>();

  @Override
  public void observe(ApiCall call) {
    // Captured into a graph, a call costs nothing when the graph runs.
    if (call.awaitsOp() && call.category() == ApiCall.Category.LAUNCH) {
      sites.add(call, Seen.LAUNCH, Records.durationNs(call), 0);
    }
  }

  @Override
  public void observe(GpuOp op) {
    long durationNs = Records.durationNs(op);
    if (op.kind() == GpuOp.Kind.KERNEL
        && Records.isTimed(op)
        && durationNs < TINY_NS
        && op.hasDuration()
        && !op.inGraph()) {
      sites.add(op, Seen.TINY_KERNEL, durationNs, 0);
      if (op.beginNs() - op.callBeginNs().orElse(op.beginNs()) > PROMPT_NS) {
        sites.add(op, Seen.QUEUED_TINY_KERNEL, durationNs, 0);
      }
    }
  }

  @Override
  public List<Problem> conclude(Jvm jvm) {
    Map<String, Map<Seen, Sites.Site<Seen>>> byCaller = new LinkedHashMap<>();
    for (Sites.Site<Seen> site : sites.byCaller(jvm)) {
      byCaller
          .computeIfAbsent(site.caller(), unused -> new EnumMap<>(Seen.class))
          .put(site.key(), site);
    }
    List<Line> lines =
        byCaller.values().stream()
            .flatMap(seen -> line(seen).stream())
            .sorted(Comparator.comparingLong(Line::savedNs).reversed())
            .toList();
    List<Problem> problems = new ArrayList<>();
    lines.stream()
        .filter(line -> !line.calls.isFrameworks())
        .forEach(line -> problems.add(finding(List.of(line))));
    // A model's operators have one remedy between them.
    List<Line> ofModel = lines.stream().filter(line -> line.calls.isFrameworks()).toList();
    if (!ofModel.isEmpty()) {
      problems.add(finding(ofModel).atAnyLine());
    }
    return problems;
  }

  private static Optional<Line> line(Map<Seen, Sites.Site<Seen>> seen) {
    Sites.Site<Seen> calls = seen.get(Seen.LAUNCH);
    Sites.Site<Seen> kernels = seen.get(Seen.TINY_KERNEL);
    if (calls == null
        || kernels == null
        || kernels.count() < MIN_LAUNCHES
        || 2 * kernels.count() < calls.count()) {
      return Optional.empty();
    }
    Sites.Site<Seen> queued = seen.get(Seen.QUEUED_TINY_KERNEL);
    long prompt = kernels.count() - (queued == null ? 0 : queued.count());
    long savedNs =
        prompt * (calls.timeNs() / calls.count()) + (queued == null ? 0 : queued.timeNs());
    return Optional.of(new Line(calls, kernels, savedNs));
  }

  private static Problem finding(List<Line> lines) {
    Line all = lines.stream().reduce(Line::plus).orElseThrow();
    String evidence =
        "%s of %s ran for under %s, %s on average; a launch call took %s."
            .formatted(
                Units.count(all.kernels.count()),
                Units.count(Math.max(all.calls.count(), all.kernels.count()), "kernel"),
                Units.time(TINY_NS),
                Units.time(all.kernels.timeNs() / all.kernels.count()),
                Units.time(all.calls.timeNs() / all.calls.count()));
    return all.calls
        .aboutTime(
            "tiny-launches",
            "Many tiny launches",
            evidence
                + (lines.size() > 1 ? " They come from " + lines.size() + " lines, such as:" : ""),
            "Fuse the kernels, give each more data, or capture them in a graph.")
        .inFramework(
            "Use larger batches, the framework's fused operators, or its way to capture a graph.")
        .savingNs(all.savedNs)
        .with(
            lines.stream()
                .limit(lines.size() > 1 ? MAX_LINES_NAMED : 0)
                .map(
                    line ->
                        new Finding.Related(
                            line.calls.caller(), Units.count(line.kernels.count(), "tiny kernel")))
                .toList());
  }
}
