package dev.hiptrace.replay.live;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.hiptrace.replay.job.Coverage;
import dev.hiptrace.replay.job.ProcessFacts;
import dev.hiptrace.replay.job.Records;
import dev.hiptrace.replay.text.Table;
import dev.hiptrace.replay.text.Table.Cell;
import dev.hiptrace.replay.text.Text;
import dev.hiptrace.replay.text.Units;
import dev.hiptrace.trace.Lost;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A picture as lines of plain text. */
final class TopText {
  private static final String AT_LEAST = ">=";
  private static final int NO_DEVICE = Integer.MIN_VALUE;

  /** The numbers to the left of a caller's name take about this many columns. */
  private static final int NUMBER_COLUMNS = 42;

  private static final int MIN_NAME_COLUMNS = 16;

  /** What is about the whole process stands only in its first row. */
  private record Row(Standing standing, int device, boolean isFirst) {}

  private final Picture picture;
  private final List<Row> rows = new ArrayList<>();
  private final List<Map.Entry<String, Cost>> callers;
  private final List<Map.Entry<String, Cost>> ops;

  TopText(Picture picture) {
    this.picture = picture;
    for (Standing standing : picture.livingAndNewestFirst()) {
      List<Integer> devices = List.copyOf(standing.devices());
      for (int i = 0; i < Math.max(1, devices.size()); i++) {
        rows.add(new Row(standing, devices.isEmpty() ? NO_DEVICE : devices.get(i), i == 0));
      }
    }
    callers = Costs.ranked(picture.ranking().callers());
    ops = Costs.ranked(picture.ranking().ops());
  }

  /** With as many rows in each table as there is room for. */
  List<String> fitted(int maxRows, int height, int width) {
    for (int tableRows = Math.min(maxRows, height); ; tableRows--) {
      List<String> lines = lines(tableRows, width);
      if (lines.size() <= height || tableRows <= 1) {
        return lines;
      }
    }
  }

  List<String> lines(int maxRows, int width) {
    StringWriter text = new StringWriter();
    PrintWriter out = new PrintWriter(text);
    out.println(headline());
    notes().forEach(note -> out.println(Text.printable(note)));
    List<Table> tables =
        List.of(
            Table.of(
                "Processes",
                "Busy, Ops, Calls, Memory, Lost, State, Process, GPU",
                rows,
                maxRows,
                TopText::processRow),
            Table.of(
                "Callers",
                "GPU time, Ops, Calls, In calls, Java caller",
                callers,
                maxRows,
                TopText::callerRow),
            Table.of("Ops", "GPU time, Ops, Kernel or copy", ops, maxRows, TopText::opRow));
    tables.forEach(table -> table.print(out, Math.max(MIN_NAME_COLUMNS, width - NUMBER_COLUMNS)));
    return text.toString().lines().toList();
  }

  private String headline() {
    Instant begin = picture.begin();
    String time = begin == null ? "Totals" : interval(begin, picture.standings().get(0).spanNs());
    Map<Standing.State, Long> states =
        picture.standings().stream().collect(groupingBy(Standing::state, TreeMap::new, counting()));
    return states.entrySet().stream()
        .map(state -> Units.count(state.getValue(), "JVM") + " " + Text.words(state.getKey()))
        .collect(joining(", ", time + ": ", ""));
  }

  private static String interval(Instant begin, long lengthNs) {
    String pattern = lengthNs % 1_000_000_000 == 0 ? "HH:mm:ss" : "HH:mm:ss.S";
    return DateTimeFormatter.ofPattern(pattern).format(begin.atZone(ZoneOffset.UTC))
        + " UTC, for "
        + Units.time(lengthNs);
  }

  private List<String> notes() {
    List<String> notes = picture.caveats();
    Map<Lost.Cause, List<Lost>> losses =
        picture.standings().stream()
            .flatMap(standing -> standing.losses().stream())
            .collect(groupingBy(Lost::cause, TreeMap::new, toList()));
    losses.values().forEach(alike -> notes.add(Coverage.describe(alike)));
    if (rows.stream().anyMatch(row -> busy(row).text().startsWith(AT_LEAST))) {
      notes.add(AT_LEAST + " marks a GPU with work that is unfinished, lost or not traced.");
    }
    return notes;
  }

  private static List<Cell> processRow(Row row) {
    Standing standing = row.standing;
    Coverage coverage = standing.jvm().coverage();
    Long held = standing.held(row.device);
    Cell blank = new Cell("", 0);
    Cell calls = coverage.recordsCalls() ? Cell.count(standing.calls().calls) : Cell.UNKNOWN;
    return List.of(
        busy(row),
        coverage.recordsOps() ? Cell.count(standing.use(row.device).ops()) : Cell.UNKNOWN,
        row.isFirst ? calls : blank,
        held == null ? Cell.UNKNOWN : new Cell(Units.bytes(held), held),
        row.isFirst ? lost(standing.losses()) : blank,
        Cell.name(Text.words(standing.state())),
        Cell.name(standing.jvm().label()),
        Cell.name(deviceName(row)));
  }

  private static Cell busy(Row row) {
    Standing standing = row.standing;
    if (!standing.jvm().coverage().recordsOps()
        || standing.spanNs() == 0
        || row.device == NO_DEVICE) {
      return Cell.UNKNOWN;
    }
    Cell share = Cell.share(standing.use(row.device).busyNs(), standing.spanNs());
    return standing.partial() ? new Cell(AT_LEAST + share.text(), share.value()) : share;
  }

  private static Cell lost(List<Lost> losses) {
    long count = losses.stream().mapToLong(lost -> lost.count().orElse(0)).sum();
    boolean hasGap = losses.stream().anyMatch(lost -> lost.count().isEmpty());
    return new Cell((hasGap ? ">" : "") + Units.count(count), count);
  }

  private static String deviceName(Row row) {
    return row.device == NO_DEVICE
        ? "none"
        : Records.deviceName(row.device)
            + ProcessFacts.deviceProperty(row.standing.jvm(), row.device, "name")
                .map(name -> ", " + name)
                .orElse("");
  }

  private static List<Cell> callerRow(Map.Entry<String, Cost> row) {
    Cost cost = row.getValue();
    return List.of(
        Cell.time(cost.gpuNs),
        Cell.count(cost.ops),
        Cell.count(cost.calls),
        Cell.time(cost.callNs),
        Cell.name(Text.withoutPackage(row.getKey())));
  }

  private static List<Cell> opRow(Map.Entry<String, Cost> row) {
    Cost cost = row.getValue();
    return List.of(Cell.time(cost.gpuNs), Cell.count(cost.ops), Cell.name(row.getKey()));
  }
}
