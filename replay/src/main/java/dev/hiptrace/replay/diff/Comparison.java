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
    List<Overall> measures,
    Change total,
    List<Change> callers,
    List<Change> kernels) {

  /** An amount is null where the trace cannot tell, and the percentage also if it was zero. */
  record Overall(
      Measure measure, @Nullable Long before, @Nullable Long after, @Nullable Double percent) {
    static Overall of(Measure measure, @Nullable Long before, @Nullable Long after) {
      return new Overall(
          measure,
          before,
          after,
          before == null || after == null ? null : Comparison.percent(before, after));
    }
  }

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
      return new Change(
          name, shortName, before, after, Comparison.percent(before.gpuNs, after.gpuNs));
    }

    String label() {
      return requireNonNullElse(shortName, name);
    }
  }

  static @Nullable Double percent(long before, long after) {
    return before == 0 ? null : 100.0 * (double) (after - before) / (double) before;
  }

  static Comparison of(MeasuredRun first, MeasuredRun second) {
    Summary before = first.summary();
    Summary after = second.summary();
    List<String> caveats = new ArrayList<>();
    for (String caveat : before.caveats()) {
      caveats.add((after.caveats().contains(caveat) ? "A and B: " : "A: ") + caveat);
    }
    after.caveats().stream()
        .filter(caveat -> !before.caveats().contains(caveat))
        .forEach(caveat -> caveats.add("B: " + caveat));
    KernelLabels labels =
        new KernelLabels(
            Stream.concat(before.kernels().stream(), after.kernels().stream())
                .map(Summary.Kernel::name));
    return new Comparison(
        before.simulated() || after.simulated(),
        caveats,
        Stream.of(Measure.values())
            .map(one -> Overall.of(one, first.amountOf(one), second.amountOf(one)))
            .toList(),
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
}
