package dev.hiptrace.replay.summary;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.hiptrace.replay.job.Records;
import dev.hiptrace.replay.measure.Durations;
import dev.hiptrace.replay.text.Table;
import dev.hiptrace.replay.text.Table.Cell;
import dev.hiptrace.replay.text.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** A summary as tables, for the terminal and the HTML report. */
public final class SummaryTables {
  private static final String COST = "GPU time, share, ops, copied, API time, calls, ";
  static final String TIMES = "count, total, mean, p50, p99, max, ";

  private final Summary summary;
  private final int maxRows;
  private final KernelTables kernels;
  private final HostTables host;

  public SummaryTables(Summary summary, int maxRows, boolean fullNames) {
    kernels = new KernelTables(summary.kernels(), maxRows, fullNames);
    host = new HostTables(summary, maxRows, fullNames);
    this.summary = summary;
    this.maxRows = maxRows;
  }

  /** What was under way when the processes stopped and, of many, those that took longest. */
  public List<Table> looseEnds() {
    ProcessTables processes = new ProcessTables(summary, maxRows, kernels);
    return Stream.concat(processes.looseEnds().stream(), Stream.of(processes.stragglers()))
        .toList();
  }

  /** Those of many processes come busiest first, since few of them may fit. */
  public Table devices() {
    boolean many = ProcessTables.areMany(summary);
    return Table.of(
        "Devices",
        "busy, share, idle, ops, peak memory, Device",
        summary.devices().stream()
            .sorted(Comparator.comparingLong(device -> many ? -device.busyNs() : 0))
            .toList(),
        many ? maxRows : Math.max(maxRows, 16),
        device -> {
          Long idleNs = device.idleNs();
          String name = Records.deviceName(requireNonNullElse(device.device(), -1));
          // Many different GPUs are just called "AMD Radeon Graphics".
          String model =
              Stream.of(device.name(), device.architecture())
                  .filter(text -> text != null && !text.isEmpty())
                  .collect(joining(", "));
          name += model.isEmpty() ? "" : " (" + model + ")";
          if (device.processes().size() > 1) {
            name +=
                " on " + device.host() + ", shared by " + device.processes().size() + " processes";
          } else if (summary.processes().size() > 1) {
            name += " in process " + device.process();
          }
          return List.of(
              Cell.time(device.busyNs()),
              Cell.share(device.busyNs(), idleNs == null ? 0 : device.busyNs() + idleNs),
              Cell.time(idleNs),
              Cell.count(device.ops()),
              Cell.bytes(device.peakMemoryBytes()),
              Cell.whole(name));
        });
  }

  /** Has columns for native workers and for graphs only if the trace has them. */
  public Table callers() {
    boolean workers = summary.callers().stream().anyMatch(caller -> caller.workerGpuNs() > 0);
    boolean graphs =
        summary.callers().stream().anyMatch(caller -> caller.graphsLaunchedAt() != null);
    return Table.of(
        "Java callers",
        COST
            + (workers ? "inferred, " : "")
            + "Java caller"
            + (graphs ? ", captured for the launch at" : ""),
        summary.callers(),
        maxRows,
        caller -> {
          List<Cell> cells = new ArrayList<>(cost(caller.cost()));
          if (workers) {
            long workerNs = caller.workerGpuNs();
            cells.add(Cell.share(workerNs > 0 ? workerNs : null, caller.cost().gpuNs()));
          }
          cells.add(Cell.name(caller.caller()));
          if (graphs) {
            List<String> launches = requireNonNullElse(caller.graphsLaunchedAt(), List.of());
            cells.add(
                Cell.name(launches.stream().map(Text::withoutPackage).collect(joining(", "))));
          }
          return cells;
        });
  }

  Table tree(int maxLines, int maxLength) {
    Set<String> callers = summary.callers().stream().map(Summary.Caller::caller).collect(toSet());
    List<CallTreeLines.Line> lines = CallTreeLines.of(summary.callTree());
    List<CallTreeLines.Line> shown = CallTreeLines.heaviest(lines, maxLines);
    Table table =
        Table.of(
            "Call tree",
            COST + "Call tree",
            shown,
            maxLines,
            line -> with(cost(line.cost()), Cell.whole(line.text(callers, maxLength))));
    return new Table(table.title(), table.headings(), table.rows(), lines.size() - shown.size());
  }

  /** The tables that follow the callers. Automatic ranges repeat what the call tree shows. */
  public List<Table> details(boolean automaticRanges) {
    long samples = summary.pcSamples().stream().mapToLong(Summary.Samples::count).sum();
    return List.of(
        kernels.times(),
        kernels.limits(),
        host.idle(),
        host.locks(),
        copies(),
        Table.of(
            "API calls",
            TIMES + "API call",
            summary.calls(),
            maxRows,
            call -> row(times(call.time()), call.name())),
        Table.of(
            "Ranges",
            COST + "count, open, Range",
            summary.ranges().stream()
                .filter(range -> automaticRanges || !range.automatic())
                .toList(),
            maxRows,
            range -> {
              List<Cell> cells = new ArrayList<>(cost(range.cost()));
              cells.addAll(List.of(Cell.count(range.count()), Cell.time(range.openNs())));
              return row(cells, range.name());
            }),
        Table.of(
            "External ids",
            COST + "External id",
            summary.externalIds(),
            maxRows,
            id -> row(cost(id.cost()), Objects.toString(id.id(), "(other ids)"))),
        Table.of(
            "PC samples",
            "samples, share, PC offset, stall reason, Kernel",
            summary.pcSamples(),
            maxRows,
            at ->
                List.of(
                    Cell.count(at.count()),
                    Cell.share(at.count(), samples),
                    new Cell("0x" + Long.toHexString(at.offsetBytes()), at.offsetBytes()),
                    Cell.name(at.stallReason()),
                    kernels.name(at.kernel(), at.shortName()))));
  }

  /** Has a column for page faults only if the trace has them. */
  private Table copies() {
    boolean faults = summary.copies().stream().anyMatch(copy -> copy.faults() != null);
    return Table.of(
        "Copies and fills",
        TIMES + "bytes, GB/s, " + (faults ? "faults, " : "") + "Copy",
        summary.copies(),
        maxRows,
        copy -> {
          List<Cell> cells = new ArrayList<>(times(copy.time()));
          cells.addAll(List.of(Cell.bytes(copy.bytes()), Cell.decimal(copy.gigabytesPerSecond())));
          if (faults) {
            cells.add(copy.faults() == null ? Cell.UNKNOWN : Cell.count(copy.faults()));
          }
          return row(cells, name(copy));
        });
  }

  private static String name(Summary.Copy copy) {
    String name = requireNonNullElse(copy.direction(), copy.kind());
    name = name.replaceAll("(?=[A-Z])", " ").toLowerCase(Locale.ROOT);
    name += copy.kind().equals("migration") ? ", migrated" : "";
    return name + (copy.pageable() == null ? "" : copy.pageable() ? ", pageable" : ", pinned");
  }

  private List<Cell> cost(Summary.Cost cost) {
    return List.of(
        Cell.time(cost.gpuNs()),
        Cell.share(cost.gpuNs(), summary.total().gpuNs()),
        Cell.count(cost.ops()),
        Cell.bytes(cost.bytes()),
        Cell.time(cost.callNs()),
        Cell.count(cost.calls()));
  }

  static List<Cell> times(Durations.Statistics time) {
    return List.of(
        Cell.count(time.count()),
        Cell.time(time.totalNs()),
        Cell.time(time.meanNs()),
        Cell.time(time.p50Ns()),
        Cell.time(time.p99Ns()),
        Cell.time(time.maxNs()));
  }

  private static List<Cell> with(List<Cell> cells, Cell last) {
    return Stream.concat(cells.stream(), Stream.of(last)).toList();
  }

  private static List<Cell> row(List<Cell> numbers, String... names) {
    return Stream.concat(numbers.stream(), Stream.of(names).map(Cell::name)).toList();
  }
}
