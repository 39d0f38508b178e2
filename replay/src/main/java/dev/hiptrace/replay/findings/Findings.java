package dev.hiptrace.replay.findings;

import static java.util.Objects.requireNonNullElse;

import dev.hiptrace.replay.job.Job;
import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.job.ProcessFacts;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.TraceRecord;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;

/** Runs every rule over a job, and ranks what they find. */
public final class Findings {
  private static final List<Supplier<Rule>> RULES =
      List.of(
          FailedCalls::new,
          IdleGaps::new,
          WaitPerLaunch::new,
          SlowCopies::new,
          TinyWork::new,
          Lifetimes::new,
          ModuleReloads::new);

  /** Stands in where a trace does not give a device's size. */
  private static final long USUAL_MEMORY_BYTES = 16L << 30;

  private record Ranked(Finding finding, double share) {}

  private Findings() {}

  /** Failed calls come first, then the rest by their share of the run's time or a GPU's memory. */
  public static List<Finding> of(Job job, List<Jvm> jvms) {
    List<Ranked> ranked = new ArrayList<>();
    for (Jvm jvm : jvms) {
      Rule[] rules = RULES.stream().map(Supplier::get).toArray(Rule[]::new);
      jvm.read(record -> show(record, rules));
      for (Rule rule : rules) {
        rule.conclude(jvm)
            .forEach(finding -> ranked.add(new Ranked(finding, share(finding, job, jvm))));
      }
    }
    ranked.sort(Comparator.comparingDouble(Ranked::share).reversed());
    return ranked.stream().map(Ranked::finding).toList();
  }

  /** What the rules could not look for, so that silence is not taken for health. */
  public static List<String> blindSpots(List<Jvm> jvms) {
    if (!jvms.stream()
        .allMatch(jvm -> jvm.coverage().hasAllCalls() && jvm.coverage().hasAllOps())) {
      return List.of("With records missing, leaks, idle gaps and waits may go unreported.");
    }
    boolean seenToEnd =
        jvms.stream().allMatch(jvm -> jvm.coverage().hasAllCallsSince(jvm.trace().endNs()));
    return seenToEnd
        ? List.of()
        : List.of("Leaks cannot be told: tracing did not last until an orderly exit.");
  }

  private static void show(TraceRecord record, Rule[] rules) {
    if (record instanceof ApiCall call) {
      for (Rule rule : rules) {
        rule.observe(call);
      }
    } else if (record instanceof GpuOp op) {
      for (Rule rule : rules) {
        rule.observe(op);
      }
    }
  }

  private static double share(Finding finding, Job job, Jvm jvm) {
    if (finding.rule().equals(FailedCalls.RULE)) {
      return Double.POSITIVE_INFINITY;
    }
    if (finding.timeNs() != null) {
      return finding.timeNs().doubleValue() / (double) Math.max(1, job.durationNs());
    }
    long memoryBytes =
        ProcessFacts.deviceProperty(jvm, 0, "memoryBytes")
            .filter(text -> text.matches("[1-9]\\d{0,17}"))
            .map(Long::valueOf)
            .orElse(USUAL_MEMORY_BYTES);
    return requireNonNullElse(finding.bytes(), 0L).doubleValue() / (double) memoryBytes;
  }
}
