package dev.hiptrace.replay.findings;

import static java.util.Objects.requireNonNullElse;

import dev.hiptrace.replay.job.Caveats;
import dev.hiptrace.replay.job.Job;
import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.job.ProcessFacts;
import dev.hiptrace.replay.job.Selection;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.Migration;
import dev.hiptrace.trace.TraceRecord;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Runs every rule over what passes a job's filter, and ranks what they find. */
public final class Findings {
  private static final List<Function<Jvm, Rule>> RULES =
      List.of(
          unused -> new GpuFault(),
          unused -> new FailedCalls(),
          unused -> new IdleGaps(),
          unused -> new WaitPerLaunch(),
          unused -> new SlowCopies(),
          unused -> new TinyLaunches(),
          unused -> new TinyCopies(),
          SmallGrids::new,
          unused -> new PageMigrations(),
          unused -> new Lifetimes(),
          unused -> new ModuleReloads());

  /** Stands in where a trace does not give a device's size. */
  private static final long USUAL_MEMORY_BYTES = 16L << 30;

  /** These come before all others, whatever is at stake. */
  private static final List<String> FIRST_RULES =
      List.of(GpuFault.RULE, OutOfMemory.RULE, FailedCalls.RULE, Leftovers.GROWING);

  private record Ranked(Finding finding, int tier, double share) {}

  private Findings() {}

  /**
   * Failed calls and growth come first, start-up and pools last. The rest go by their share of the
   * run's time or of a GPU's memory.
   */
  public static List<Finding> of(Job job, List<Jvm> jvms) {
    Map<List<Object>, List<Problem>> problems = new LinkedHashMap<>();
    for (Jvm jvm : jvms) {
      Rule[] rules = RULES.stream().map(rule -> rule.apply(jvm)).toArray(Rule[]::new);
      Selection selection = jvm.selection();
      jvm.read(record -> show(record, selection, rules));
      for (Rule rule : rules) {
        for (Problem problem : rule.conclude(jvm)) {
          if (!problem.isAboutTime() || !RuleNeeds.waitedAfterLaunches(jvm)) {
            problems.computeIfAbsent(problem.identity(), unused -> new ArrayList<>()).add(problem);
          }
        }
      }
    }
    return problems.values().stream()
        .map(instances -> rank(instances, job))
        .sorted(
            Comparator.comparingInt(Ranked::tier)
                .thenComparing(Comparator.comparingDouble(Ranked::share).reversed()))
        .map(Ranked::finding)
        .toList();
  }

  private static Ranked rank(List<Problem> instances, Job job) {
    Finding finding = Problem.findingOf(instances);
    int first = FIRST_RULES.indexOf(finding.rule());
    int later = finding.rule().equals(Leftovers.POOL) ? 2 : finding.startUp() == null ? 0 : 1;
    int tier = first >= 0 ? first : FIRST_RULES.size() + later;
    return new Ranked(finding, tier, share(finding, job, instances.get(0).jvm()));
  }

  /** What the rules could not look for, so that silence is not taken for health. */
  public static List<String> blindSpots(List<Jvm> jvms) {
    return Caveats.of(jvms, RuleNeeds::blindSpots);
  }

  private static void show(TraceRecord record, Selection selection, Rule[] rules) {
    if (record instanceof ApiCall call) {
      boolean passes = selection.includes(call);
      for (Rule rule : rules) {
        if (passes) {
          rule.observe(call);
        } else {
          rule.observeOther(call);
        }
      }
    } else if (record instanceof GpuOp op) {
      boolean passes = selection.includes(op);
      for (Rule rule : rules) {
        if (passes) {
          rule.observe(op);
        } else {
          rule.observeOther(op);
        }
      }
    } else if (record instanceof Migration migration) {
      for (Rule rule : rules) {
        rule.observe(migration);
      }
    }
  }

  private static double share(Finding finding, Job job, Jvm jvm) {
    if (finding.timeNs() != null) {
      return finding.timeNs().doubleValue() / (double) Math.max(1, job.durationNs());
    }
    long memoryBytes = ProcessFacts.memoryBytes(jvm, 0).orElse(USUAL_MEMORY_BYTES);
    return requireNonNullElse(finding.bytes(), 0L).doubleValue() / (double) memoryBytes;
  }
}
