package dev.hiptrace.replay.job;

import dev.hiptrace.replay.text.Units;
import dev.hiptrace.trace.Lost;
import dev.hiptrace.trace.Trace;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Something that a trace must hold before a check may pass on it. */
public enum Need {
  /** Every call of the selected time, while tracing was on. */
  CALLS,
  /** Every op of that time. */
  OPS,
  /** An op for every launch, since the GPU may have been busy with any other. */
  IDLE_TIME,
  /** Each resource's creation matched with its release. */
  LIFETIMES,
  /** Tracing without a pause, from the selected time until an orderly exit. */
  EXIT,
  /** Every call since the process began, since what it made may still be held. */
  START,
  /** The whole of the selected time, which a running process has not yet reached. */
  END,
  /** Times that the agent's waits after launches have not changed. */
  USUAL_TIMES,
  /** How many compute units a device has. */
  DEVICE_SIZES,
  MIGRATIONS,
  SAMPLES,
  GC_PAUSES,
  FLIGHT_RECORDER;

  /** One sentence for each thing that the job lacks. Ask once the traces have been read. */
  public static List<String> unmet(Job job, Collection<Need> needs) {
    List<String> reasons = new ArrayList<>();
    job.whatWasLeftOut().ifPresent(reasons::add);
    reasons.addAll(Caveats.of(job.jvms(), jvm -> unmet(jvm, needs)));
    return reasons;
  }

  private static List<String> unmet(Jvm jvm, Collection<Need> needs) {
    Stream<String> losses =
        jvm.coverage().losses().stream()
            .filter(lost -> matters(lost, jvm, needs))
            .map(Coverage::describe);
    Stream<String> death =
        jvm.trace().state() == Trace.State.DIED && !reachesTo(jvm)
            ? Stream.of("The process died.")
            : Stream.empty();
    List<String> basic = Stream.of(losses, death, leftOut(jvm, needs)).flatMap(one -> one).toList();
    // The other reasons would only be these ones' effects.
    return basic.isEmpty()
        ? needs.stream()
            .sorted()
            .flatMap(need -> Stream.ofNullable(need.whyUnmet(jvm)))
            .limit(1)
            .toList()
        : basic;
  }

  private static boolean matters(Lost lost, Jvm jvm, Collection<Need> needs) {
    long fromNs = jvm.selection().fromNs();
    return switch (lost.cause()) {
      case BUFFER_FULL, DROPPED_BY_RUNTIME, DAMAGED -> true;
      case NEVER_REPORTED -> needs.contains(OPS);
      case CUT_SHORT -> !reachesTo(jvm);
      case AGED_OUT -> needs.contains(START) || fromNs <= jvm.coverage().agedUntilNs();
      // Whoever attaches has chosen to leave out what came before.
      case BEFORE_HOOK ->
          needs.contains(START) || (!jvm.coverage().isAttached() && fromNs < jvm.firstCallNs());
    };
  }

  /** The agent's notices of full tables, where a filter or a rule would miss what was left out. */
  private static Stream<String> leftOut(Jvm jvm, Collection<Need> needs) {
    Filter filter = jvm.filter();
    List<String> phrases = new ArrayList<>();
    if (!filter.tags.isEmpty()) {
      phrases.addAll(List.of("contexts left out", "their contexts"));
    }
    if (!filter.ranges.isEmpty()) {
      phrases.addAll(List.of("ranges left out", "paths left out"));
    }
    if (filter.namesKernels()) {
      phrases.add("names of kernels");
    }
    if (needs.contains(SAMPLES)) {
      phrases.add("samples of host threads left out");
    }
    return jvm.coverage().notices().stream()
        .filter(notice -> phrases.stream().anyMatch(notice::contains));
  }

  /** Whether tracing went on until {@code --to}, so that what came later does not matter. */
  private static boolean reachesTo(Jvm jvm) {
    return jvm.selection().toNs() <= jvm.coverage().lastOnNs();
  }

  private @Nullable String whyUnmet(Jvm jvm) {
    Coverage coverage = jvm.coverage();
    String jvmEvents = jvm.trace().process().getOrDefault("jvmEvents", "gc");
    return switch (this) {
      case CALLS -> unless(coverage.hasAllCalls(), narrowed(jvm, "calls"));
      case OPS -> unless(coverage.hasAllOps(), narrowed(jvm, "ops"));
      case IDLE_TIME -> whyNoIdleTime(jvm);
      case LIFETIMES ->
          unless(coverage.hasExactLifetimes(), "Not all buffers' lives could be followed.");
      case EXIT -> whyNoLeaks(jvm).map(why -> "Leaks cannot be told: " + why + ".").orElse(null);
      case START ->
          unless(
              coverage.isOnFromStart() && coverage.windows().size() == 1,
              "Tracing began late or was paused, so allocations may be missing.");
      case END ->
          unless(
              jvm.trace().state() != Trace.State.RUNNING || reachesTo(jvm),
              "The process is still running; let it end, or give --to.");
      case USUAL_TIMES ->
          unless(!coverage.syncsLaunches(), "With syncLaunches=on, times are not a normal run's.");
      case DEVICE_SIZES -> unless(hasDeviceSizes(jvm), "The trace lacks its GPUs' compute units.");
      case MIGRATIONS ->
          unless(recordsMigrations(jvm), "Migrations of managed memory were not recorded.");
      case SAMPLES -> unless(jvm.hasSamples(), "The trace has no samples of threads.");
      case GC_PAUSES -> unless(!jvmEvents.equals("off"), "GC pauses were not recorded.");
      case FLIGHT_RECORDER ->
          unless(jvmEvents.equals("jfr"), "Safepoints are recorded only with jvmEvents=jfr.");
    };
  }

  private static @Nullable String unless(boolean met, String reason) {
    return met ? null : reason;
  }

  private static boolean hasDeviceSizes(Jvm jvm) {
    return jvm.trace().devices().stream().anyMatch(device -> device.containsKey("computeUnits"));
  }

  /** An agent that records no device's size is older than the records of migrations. */
  private static boolean recordsMigrations(Jvm jvm) {
    return hasDeviceSizes(jvm)
        && jvm.trace().runtimes().stream().anyMatch(runtime -> "CUDA".equals(runtime.get("name")))
        && jvm.coverage().notices().stream()
            .noneMatch(notice -> notice.contains("does not report managed memory"));
  }

  private static String narrowed(Jvm jvm, String records) {
    return jvm.trace().process().containsKey("threadsPaused")
        ? "Single threads were paused."
        : "The agent's domains=, api= or mode= left out " + records + ".";
  }

  private static @Nullable String whyNoIdleTime(Jvm jvm) {
    LaunchLedger.Unreported unreported = jvm.unreported();
    // A running process always has launches under way.
    boolean underWay = jvm.trace().state() == Trace.State.RUNNING && !reachesTo(jvm);
    if (!underWay && unreported.firstBeginNs() < jvm.selection().toNs()) {
      return Units.count(unreported.count(), "launch")
          + " never reported completion, so idle time cannot be told.";
    }
    return unless(unreported.complete(), "There were too many launches to match with their ops.");
  }

  private static Optional<String> whyNoLeaks(Jvm jvm) {
    Coverage coverage = jvm.coverage();
    boolean unbroken =
        coverage.hasAllCallsFrom(Math.max(coverage.firstOnNs(), jvm.selection().fromNs()));
    return coverage
        .whyNoExit()
        .or(() -> unbroken ? Optional.empty() : Optional.of("tracing was paused"));
  }
}
