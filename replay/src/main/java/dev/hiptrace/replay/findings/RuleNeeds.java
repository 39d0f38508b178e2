package dev.hiptrace.replay.findings;

import static dev.hiptrace.replay.job.Need.CALLS;
import static dev.hiptrace.replay.job.Need.DEVICE_SIZES;
import static dev.hiptrace.replay.job.Need.EXIT;
import static dev.hiptrace.replay.job.Need.FLIGHT_RECORDER;
import static dev.hiptrace.replay.job.Need.GC_PAUSES;
import static dev.hiptrace.replay.job.Need.IDLE_TIME;
import static dev.hiptrace.replay.job.Need.LIFETIMES;
import static dev.hiptrace.replay.job.Need.MIGRATIONS;
import static dev.hiptrace.replay.job.Need.OPS;
import static dev.hiptrace.replay.job.Need.SAMPLES;
import static java.util.Map.entry;

import dev.hiptrace.replay.job.Coverage;
import dev.hiptrace.replay.job.Job;
import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.job.Need;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/** Each rule's id, and what a trace must hold for the rule's silence to mean health. */
public final class RuleNeeds {
  /** Stands for all rules. It does not need what only some options, releases or GPUs record. */
  static final String ANY = "any";

  private static final Set<Need> OF_ANY = aboutTime(CALLS, OPS, IDLE_TIME, LIFETIMES, EXIT);
  private static final Set<Need> OF_LEAKS = Set.of(CALLS, LIFETIMES, EXIT);

  private static final Map<String, Set<Need>> OF_RULE =
      Map.ofEntries(
          entry(GpuFault.RULE, Set.of(CALLS)),
          entry(FailedCalls.RULE, Set.of(CALLS)),
          entry(OutOfMemory.RULE, Set.of(CALLS)),
          entry("sync-per-launch", aboutTime(CALLS)),
          entry("round-trip-per-launch", aboutTime(CALLS)),
          entry("pageable-copy", aboutTime(CALLS)),
          entry("synchronous-copy", aboutTime(CALLS)),
          entry("tiny-launches", aboutTime(CALLS, OPS)),
          entry("small-grid", aboutTime(OPS, DEVICE_SIZES)),
          entry("page-migration", aboutTime(OPS, MIGRATIONS)),
          entry("tiny-copies", aboutTime(CALLS)),
          entry("allocation-churn", aboutTime(CALLS, LIFETIMES)),
          entry("repeated-module-load", aboutTime(CALLS)),
          entry(Leftovers.GROWING, Set.of(CALLS, LIFETIMES)),
          entry("leaked-buffer", OF_LEAKS),
          entry("leaked-stream", OF_LEAKS),
          entry("leaked-event", OF_LEAKS),
          entry(Leftovers.POOL, OF_LEAKS),
          entry("idle-gc", aboutTime(CALLS, OPS, IDLE_TIME, GC_PAUSES)),
          entry("idle-safepoint", aboutTime(CALLS, OPS, IDLE_TIME, FLIGHT_RECORDER)),
          entry("idle-lock", aboutTime(CALLS, OPS, IDLE_TIME, SAMPLES)),
          entry("idle-sync", aboutTime(CALLS, OPS, IDLE_TIME)),
          entry("idle-runtime", aboutTime(CALLS, OPS, IDLE_TIME)),
          entry("idle-host", aboutTime(CALLS, OPS, IDLE_TIME)),
          entry("lock-wait", aboutTime(SAMPLES)));

  private RuleNeeds() {}

  private static Set<Need> aboutTime(Need... others) {
    return EnumSet.of(Need.USUAL_TIMES, others);
  }

  public static SortedSet<String> ids() {
    return new TreeSet<>(OF_RULE.keySet());
  }

  /**
   * Why the job may have these rules' faults without their findings. Ask once the rules have run.
   */
  public static List<String> whyBlind(Collection<String> ids, Job job) {
    return Need.unmet(
        job, ids.stream().flatMap(id -> OF_RULE.getOrDefault(id, OF_ANY).stream()).toList());
  }

  /** The agent's waits would pass for the application's. */
  static boolean waitedAfterLaunches(Jvm jvm) {
    return jvm.coverage().syncsLaunches();
  }

  static List<String> blindSpots(Jvm jvm) {
    if (waitedAfterLaunches(jvm)) {
      return List.of("With syncLaunches=on, findings about time are left out.");
    }
    Coverage coverage = jvm.coverage();
    if (!coverage.hasAllCalls() || !coverage.hasAllOps()) {
      return List.of("With records missing, leaks, idle gaps and waits may go unreported.");
    }
    return coverage.whyNoExit().map(why -> "Leaks cannot be told: " + why + ".").stream().toList();
  }
}
