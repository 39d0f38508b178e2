package dev.hiptrace.replay.summary;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.hiptrace.replay.job.Coverage;
import dev.hiptrace.replay.summary.Summary.TracedProcess;
import dev.hiptrace.replay.text.Table;
import dev.hiptrace.replay.text.Table.Cell;
import dev.hiptrace.replay.text.Units;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Function;

/** What a summary says of its processes: totals, stragglers, and the work that was under way. */
final class ProcessTables {
  /** Up to this many get a line each. */
  private static final int FEW = 4;

  private record Of<T>(TracedProcess process, T item) {}

  private final Summary summary;
  private final int maxRows;
  private final KernelTables kernels;

  ProcessTables(Summary summary, int maxRows, KernelTables kernels) {
    this.summary = summary;
    this.maxRows = maxRows;
    this.kernels = kernels;
  }

  static boolean areMany(Summary summary) {
    return summary.processes().size() > FEW;
  }

  static List<String> totals(Summary summary) {
    List<TracedProcess> processes = summary.processes();
    String states =
        processes.stream()
            .collect(groupingBy(TracedProcess::state, TreeMap::new, counting()))
            .entrySet()
            .stream()
            .map(state -> Units.count(state.getValue()) + " " + state.getKey())
            .collect(joining(", "));
    Summary.Cost total = summary.total();
    return List.of(
        "%s processes on %s, over %s: %s."
            .formatted(
                Units.count(processes.size()),
                Units.count(processes.stream().map(TracedProcess::host).distinct().count(), "host"),
                Units.time(summary.durationNs()),
                states),
        "In all, %s of GPU time in %s on %s, %s copied, and %s in %s."
            .formatted(
                Units.time(total.gpuNs()),
                Units.count(total.ops(), "op"),
                Units.count(summary.devices().size(), "GPU"),
                Units.bytes(total.bytes()),
                Units.time(total.callNs()),
                Units.count(total.calls(), "API call")));
  }

  /** Those whose GPU work went on longest. It has no rows unless there are many processes. */
  Table stragglers() {
    List<TracedProcess> working =
        summary.processes().stream()
            .filter(process -> areMany(summary) && process.gpuWork() != null)
            .sorted(Comparator.comparingLong(ProcessTables::workNs).reversed())
            .toList();
    long medianNs = working.isEmpty() ? 0 : workNs(working.get(working.size() / 2));
    return Table.of(
        "Stragglers",
        "first to last op, x median, ended at, GPU time, ops, API time, Slowest process",
        working,
        maxRows,
        process ->
            List.of(
                Cell.time(workNs(process)),
                Cell.decimal(medianNs > 0 ? (double) workNs(process) / (double) medianNs : null),
                Cell.time(requireNonNull(process.gpuWork()).endNs()),
                Cell.time(process.cost().gpuNs()),
                Cell.count(process.cost().ops()),
                Cell.time(process.cost().callNs()),
                Cell.name(
                    process.process()
                        + (process.state().equals("finished") ? "" : ", " + process.state()))));
  }

  private static long workNs(TracedProcess process) {
    Coverage.Span work = requireNonNull(process.gpuWork());
    return work.endNs() - work.beginNs();
  }

  /** What was under way when the processes stopped. */
  List<Table> looseEnds() {
    List<TracedProcess> processes = summary.processes();
    return List.of(
        table(
            "since",
            "Calls in flight when the process died",
            items(processes, TracedProcess::unfinishedCalls),
            areMany(summary) ? maxRows : Integer.MAX_VALUE,
            call ->
                List.of(
                    Cell.time(call.beginNs()),
                    Cell.name(call.name()),
                    Cell.name(call.thread()),
                    Cell.name(call.caller()))),
        unreported("Launches that never reported completion", false),
        unreported("Launches not yet reported complete", true));
  }

  private Table unreported(String title, boolean running) {
    List<TracedProcess> processes =
        summary.processes().stream()
            .filter(process -> process.state().equals("running") == running)
            .toList();
    return table(
        "count",
        title,
        items(processes, TracedProcess::unreportedLaunches),
        maxRows,
        group ->
            List.of(
                Cell.count(group.count()),
                kernels.name(group.name(), group.shortName()),
                Cell.name(group.thread()),
                Cell.name(group.caller())));
  }

  private static <T> List<Of<T>> items(
      List<TracedProcess> processes, Function<TracedProcess, List<T>> itemsOf) {
    return processes.stream()
        .flatMap(process -> itemsOf.apply(process).stream().map(item -> new Of<>(process, item)))
        .toList();
  }

  private <T> Table table(
      String number, String title, List<Of<T>> items, int rows, Function<T, List<Cell>> toRow) {
    boolean several = summary.processes().size() > 1;
    return Table.of(
        title,
        number + ", " + title + ", thread, Java caller" + (several ? ", process" : ""),
        items,
        rows,
        of -> {
          List<Cell> cells = new ArrayList<>(toRow.apply(of.item));
          if (several) {
            cells.add(Cell.name(of.process.process()));
          }
          return cells;
        });
  }
}
