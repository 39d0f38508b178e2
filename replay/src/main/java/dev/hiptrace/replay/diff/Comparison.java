package dev.hiptrace.replay.diff;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import dev.hiptrace.replay.summary.Summary;
import dev.hiptrace.replay.text.KernelLabels;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Two jobs side by side. Callers are matched by method, since lines move between versions. */
record Comparison(
    boolean simulated,
    List<String> caveats,
    Change total,
    List<Change> callers,
    List<Change> kernels) {

  /** Smaller rows vary too much from run to run to fail a build. */
  private static final double MIN_SHARE_TO_FAIL = 0.01;

  record Side(long gpuNs, long ops, long callNs) {
    static final Side ABSENT = new Side(0, 0, 0);

    static Side of(Summary.Cost cost) {
      return new Side(cost.gpuNs(), cost.ops(), cost.callNs());
    }

    Side plus(Side other) {
      return new Side(gpuNs + other.gpuNs, ops + other.ops, callNs + other.callNs);
    }
  }

  /** The percentage is of GPU time, and null where there was none before. */
  record Change(
      String name, @Nullable String shortName, Side before, Side after, @Nullable Double percent) {
    static Change of(String name, @Nullable String shortName, Side before, Side after) {
      Double percent =
          before.gpuNs == 0
              ? null
              : 100.0 * (double) (after.gpuNs - before.gpuNs) / (double) before.gpuNs;
      return new Change(name, shortName, before, after, percent);
    }

    String label() {
      return requireNonNullElse(shortName, name);
    }
  }

  static Comparison of(Summary before, Summary after) {
    List<String> caveats = new ArrayList<>();
    before.caveats().forEach(caveat -> caveats.add("A: " + caveat));
    after.caveats().forEach(caveat -> caveats.add("B: " + caveat));
    KernelLabels labels =
        new KernelLabels(
            Stream.concat(before.kernels().stream(), after.kernels().stream())
                .map(Summary.Kernel::name));
    return new Comparison(
        before.simulated() || after.simulated(),
        caveats,
        Change.of("total", null, Side.of(before.total()), Side.of(after.total())),
        match(callers(before), callers(after), KernelLabels.IN_FULL),
        match(kernels(before), kernels(after), labels));
  }

  private static Map<String, Side> callers(Summary summary) {
    return summary.callers().stream()
        .collect(toMap(row -> stableMethod(row.caller()), row -> Side.of(row.cost()), Side::plus));
  }

  /** Drops the line, and the numbers that javac gives lambdas. */
  private static String stableMethod(String caller) {
    return caller.replaceFirst(":\\d+$", "").replaceFirst("(\\.lambda\\$.*)\\$\\d+$", "$1");
  }

  private static Map<String, Side> kernels(Summary summary) {
    return summary.kernels().stream()
        .collect(
            toMap(
                Summary.Kernel::name,
                row -> new Side(row.time().totalNs(), row.time().count(), 0),
                Side::plus));
  }

  private static List<Change> match(
      Map<String, Side> before, Map<String, Side> after, KernelLabels labels) {
    return Stream.concat(before.keySet().stream(), after.keySet().stream())
        .distinct()
        .map(
            name ->
                Change.of(
                    name,
                    labels.ifShorter(name),
                    before.getOrDefault(name, Side.ABSENT),
                    after.getOrDefault(name, Side.ABSENT)))
        .sorted(
            Comparator.comparingLong(
                    (Change change) -> -Math.abs(change.after.gpuNs - change.before.gpuNs))
                .thenComparing(Change::name))
        .toList();
  }

  /** What grew by more than the limit. A new caller or kernel counts only toward the total. */
  List<Change> regressions(double limitPercent) {
    Stream<Change> rows =
        Stream.concat(callers.stream(), kernels.stream())
            .filter(
                row ->
                    row.percent != null
                        && (double) row.after.gpuNs
                            >= MIN_SHARE_TO_FAIL * (double) total.after.gpuNs);
    return Stream.concat(Stream.of(total), rows)
        .filter(row -> row.percent == null ? row.after.gpuNs > 0 : row.percent > limitPercent)
        .toList();
  }
}
