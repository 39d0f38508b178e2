package dev.hiptrace.replay.summary;

import static java.util.stream.Collectors.joining;

import dev.hiptrace.replay.job.Coverage;
import dev.hiptrace.replay.text.KernelLabels;
import dev.hiptrace.replay.text.Table;
import dev.hiptrace.replay.text.Text;
import dev.hiptrace.replay.text.Units;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;

/** Lays a summary out for a terminal. */
final class SummaryText {
  private static final int SCREEN_LINES = 50;
  private static final int FEWEST_ROWS = 3;
  private static final int MOST_ROWS = 12;
  private static final int MAX_WINDOWS_SHOWN = 4;
  private static final int MAX_CAVEATS_OF_MANY = 8;
  static final int MAX_NAME_LENGTH = 72;

  /** The titles of the tables that the summary of many JVMs leaves out to fit, in that order. */
  private static final List<String> DISPENSABLE =
      List.of(
          "External ids",
          "Call tree",
          "API calls",
          "PC samples",
          "Ranges",
          "Copies and fills",
          "Time on locks",
          "What limits each kernel",
          "Idle time",
          "Kernels");

  /** The titles of the tables that keep {@link #FEWEST_ROWS} when the others shrink further. */
  private static final List<String> CHIEF =
      List.of(
          "Stragglers",
          "Devices",
          "Java callers",
          "Call tree",
          "Kernels",
          "What limits each kernel");

  /** How much of the summary is shown. */
  private record Cut(int chiefRows, int otherRows, List<String> dispensed, int maxCaveats) {
    Cut(int chiefRows, int otherRows) {
      this(chiefRows, otherRows, List.of(), Integer.MAX_VALUE);
    }
  }

  private final Summary summary;
  private final boolean all;
  private final boolean condensed;

  private SummaryText(Summary summary, boolean all) {
    this.summary = summary;
    this.all = all;
    condensed = !all && ProcessTables.areMany(summary);
  }

  static String whole(Summary summary) {
    return new SummaryText(summary, true).text(new Cut(Integer.MAX_VALUE, Integer.MAX_VALUE));
  }

  static String withRows(Summary summary, int rows) {
    return new SummaryText(summary, false).text(new Cut(rows, rows));
  }

  static String forOneScreen(Summary summary) {
    SummaryText layout = new SummaryText(summary, false);
    String text = "";
    for (Cut cut : layout.everDeeperCuts()) {
      text = layout.text(cut);
      if (text.lines().count() <= SCREEN_LINES) {
        break;
      }
    }
    return text;
  }

  private List<Cut> everDeeperCuts() {
    List<Cut> cuts = new ArrayList<>();
    for (int rows = MOST_ROWS; rows >= FEWEST_ROWS - 1; rows--) {
      cuts.add(new Cut(Math.max(rows, FEWEST_ROWS), rows));
    }
    for (int count = 1; condensed && count <= DISPENSABLE.size(); count++) {
      cuts.add(
          new Cut(FEWEST_ROWS, FEWEST_ROWS, DISPENSABLE.subList(0, count), MAX_CAVEATS_OF_MANY));
    }
    return cuts;
  }

  private String text(Cut cut) {
    StringWriter text = new StringWriter();
    PrintWriter out = new PrintWriter(text);
    header(cut.maxCaveats).forEach(line -> out.println(Text.printable(line)));
    int nameLength = all ? Integer.MAX_VALUE : MAX_NAME_LENGTH;
    List<String> leftOut = new ArrayList<>();
    List<Table> chief = tables(cut.chiefRows, nameLength);
    List<Table> others = cut.otherRows == cut.chiefRows ? chief : tables(cut.otherRows, nameLength);
    for (int i = 0; i < chief.size(); i++) {
      Table table = (CHIEF.contains(chief.get(i).title()) ? chief : others).get(i);
      if (!cut.dispensed.contains(table.title())) {
        table.print(out, nameLength);
      } else if (!table.rows().isEmpty()) {
        leftOut.add(table.title());
      }
    }
    out.println();
    if (!leftOut.isEmpty()) {
      out.println(
          "Left out to fit the screen: " + String.join(", ", leftOut) + ". --top 5 shows them.");
    }
    Remarks.of(summary).forEach(out::println);
    if (!all && summary.shortNames().findAny().isPresent()) {
      out.println(KernelLabels.HOW_TO_SEE_IN_FULL);
    }
    return text.toString();
  }

  private List<Table> tables(int rows, int nameLength) {
    SummaryTables tables = new SummaryTables(summary, rows, all);
    List<Table> shown = new ArrayList<>(tables.looseEnds());
    shown.addAll(List.of(tables.devices(), tables.callers(), tables.tree(rows, nameLength)));
    shown.addAll(tables.details(all));
    return shown;
  }

  private List<String> header(int maxCaveats) {
    List<String> lines = new ArrayList<>();
    if (ProcessTables.areMany(summary)) {
      lines.addAll(ProcessTables.totals(summary));
    }
    for (Summary.TracedProcess process :
        condensed ? List.<Summary.TracedProcess>of() : summary.processes()) {
      lines.add(process.description());
      if (process.windows().size() > 1) {
        lines.add(windows(process.windows()));
      }
    }
    summary.caveats().stream().limit(maxCaveats).forEach(lines::add);
    int more = summary.caveats().size() - maxCaveats;
    if (more > 0) {
      lines.add("... and " + Units.count(more, "more caveat") + ", which --top 5 shows.");
    }
    return lines;
  }

  private String windows(List<Coverage.Span> windows) {
    int shown = all ? windows.size() : MAX_WINDOWS_SHOWN;
    return windows.stream()
        .limit(shown)
        .map(on -> Units.time(on.beginNs()) + " to " + Units.time(on.endNs()))
        .collect(joining(", ", "Windows: ", windows.size() > shown ? ", ..." : ""));
  }
}
