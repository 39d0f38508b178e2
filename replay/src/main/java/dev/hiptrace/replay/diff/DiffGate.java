package dev.hiptrace.replay.diff;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.hiptrace.replay.diff.Comparison.Change;
import dev.hiptrace.replay.diff.Comparison.Overall;
import dev.hiptrace.replay.job.Job;
import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.job.Need;
import dev.hiptrace.replay.job.Selection;
import dev.hiptrace.replay.terminal.Failure;
import dev.hiptrace.replay.terminal.Streams;
import dev.hiptrace.replay.text.Units;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The check of {@code --fail-over}. */
record DiffGate(Set<Measure> measures, double limitPercent) {
  /** Smaller parts of a run vary too much from one run to the next to fail a build. */
  private static final double MIN_SHARE_TO_FAIL = 0.01;

  /** Returns the exit code. */
  int check(Comparison comparison, MeasuredRun before, MeasuredRun after, Streams streams) {
    List<String> regressions = new ArrayList<>();
    if (measures.contains(Measure.GPU)) {
      gpuRegressions(comparison).map(DiffGate::describe).forEach(regressions::add);
    }
    comparison.measures().stream()
        .filter(row -> row.measure() != Measure.GPU && measures.contains(row.measure()))
        .filter(row -> grew(row, after))
        .forEach(row -> regressions.add(describe(row)));
    regressions.forEach(streams::say);

    List<String> doubts = new ArrayList<>();
    lacks(before).forEach(reason -> doubts.add("A: " + reason));
    lacks(after).forEach(reason -> doubts.add("B: " + reason));
    doubts.addAll(mismatches(before.job(), after.job()));
    String lead = regressions.isEmpty() ? "cannot pass: " : "the figures may be off: ";
    doubts.forEach(doubt -> streams.say(lead + doubt));
    if (!regressions.isEmpty()) {
      return Failure.CHECK_FAILED;
    }
    return doubts.isEmpty() ? 0 : Failure.BAD_TRACE;
  }

  /** A new caller or kernel counts only toward the total. */
  private Stream<Change> gpuRegressions(Comparison comparison) {
    double minNs = MIN_SHARE_TO_FAIL * (double) comparison.total().after().gpuNs();
    Stream<Change> rows =
        Stream.concat(comparison.callers().stream(), comparison.kernels().stream())
            .filter(row -> row.percent() != null && (double) row.after().gpuNs() >= minNs);
    return Stream.concat(Stream.of(comparison.total()), rows)
        .filter(row -> isOverLimit(row.before().gpuNs(), row.after().gpuNs()));
  }

  private boolean grew(Overall row, MeasuredRun after) {
    if (row.before() == null || row.after() == null) {
      return false;
    }
    double wallNs = requireNonNull(after.amountOf(Measure.WALL)).doubleValue();
    boolean isNoise =
        row.measure() == Measure.IDLE && row.after().doubleValue() < MIN_SHARE_TO_FAIL * wallNs;
    return !isNoise && isOverLimit(row.before(), row.after());
  }

  private boolean isOverLimit(long before, long after) {
    return after > before
        && requireNonNullElse(Comparison.percent(before, after), Double.POSITIVE_INFINITY)
            > limitPercent;
  }

  private static String describe(Change row) {
    return row.label() + ": " + wentUp(Measure.GPU, row.before().gpuNs(), row.after().gpuNs());
  }

  private static String describe(Overall row) {
    return wentUp(row.measure(), requireNonNull(row.before()), requireNonNull(row.after()));
  }

  private static String wentUp(Measure measure, long before, long after) {
    return "%s went from %s to %s (%s)"
        .formatted(
            measure.words(),
            measure.format(before),
            measure.format(after),
            ComparisonText.change(before, after).text());
  }

  /** A run that shows less than it did must not pass for a faster one, nor set the bar. */
  private List<String> lacks(MeasuredRun run) {
    List<Need> needs =
        Stream.concat(Stream.of(Need.END), measures.stream().flatMap(one -> one.needs().stream()))
            .toList();
    List<String> unmet = Need.unmet(run.job(), needs);
    if (!unmet.isEmpty()) {
      return unmet;
    }
    if (run.summary().total().ops() == 0 && hasNothingElse(run)) {
      return List.of("No op was found.");
    }
    return measures.stream()
        .filter(measure -> run.amountOf(measure) == null)
        .map(measure -> "The trace cannot tell its " + measure.words() + ".")
        .toList();
  }

  /** Calls alone do for the measures that need no ops. */
  private boolean hasNothingElse(MeasuredRun run) {
    return run.summary().total().calls() == 0
        || run.job().jvms().stream().allMatch(jvm -> jvm.coverage().recordsOps());
  }

  private static List<String> mismatches(Job before, Job after) {
    List<String> mismatches = new ArrayList<>();
    if (before.runs() != after.runs()) {
      mismatches.add(
          "A holds %s and B holds %s; --latest takes the newest of each."
              .formatted(Units.count(before.runs(), "run"), Units.count(after.runs())));
    }
    if (before.jvms().stream().allMatch(DiffGate::isTracedThroughout)
        && !after.jvms().stream().allMatch(DiffGate::isTracedThroughout)) {
      mismatches.add("Tracing was on for all of A, but only for a part of B.");
    }
    return mismatches;
  }

  private static boolean isTracedThroughout(Jvm jvm) {
    Selection selection = jvm.selection();
    return jvm.coverage().isOnBetween(selection.fromNs(), selection.toNs());
  }
}
