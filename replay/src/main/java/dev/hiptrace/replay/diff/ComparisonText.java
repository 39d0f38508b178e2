package dev.hiptrace.replay.diff;

import dev.hiptrace.replay.diff.Comparison.Change;
import dev.hiptrace.replay.diff.Comparison.Overall;
import dev.hiptrace.replay.text.KernelLabels;
import dev.hiptrace.replay.text.Table;
import dev.hiptrace.replay.text.Table.Cell;
import dev.hiptrace.replay.text.Text;
import dev.hiptrace.replay.text.Units;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Prints a comparison.
 *
 * @param all whether to print every row, and names in full
 */
record ComparisonText(Comparison comparison, boolean all) {
  private static final int MAX_ROWS = 15;
  private static final int MAX_NAME_LENGTH = 72;
  private static final String HEADINGS = "GPU time A, GPU time B, change, ops A, ops B, ";

  /** From here on, a factor is easier to read than a percentage. */
  private static final int MIN_FACTOR = 100;

  void print(PrintWriter out) {
    comparison.caveats().forEach(caveat -> out.println(Text.printable(caveat)));
    int rows = all ? Integer.MAX_VALUE : MAX_ROWS;
    List<Change> byCaller =
        Stream.concat(Stream.of(comparison.total()), comparison.callers().stream()).toList();
    Stream.of(
            Table.of(
                "Measures",
                "A, B, change, Measure",
                comparison.measures(),
                rows,
                ComparisonText::cells),
            Table.of(
                "Callers",
                HEADINGS + "API time A, API time B, Java caller",
                byCaller,
                rows,
                row -> cells(row, true)),
            Table.of(
                "Kernels",
                HEADINGS + "Kernel",
                comparison.kernels(),
                rows,
                row -> cells(row, false)))
        .forEach(table -> table.print(out, all ? Integer.MAX_VALUE : MAX_NAME_LENGTH));
    if (!all && comparison.kernels().stream().anyMatch(row -> row.shortName() != null)) {
      out.println();
      out.println(KernelLabels.HOW_TO_SEE_IN_FULL);
    }
  }

  private static List<Cell> cells(Overall row) {
    return List.of(
        cell(row.measure(), row.before()),
        cell(row.measure(), row.after()),
        row.before() == null || row.after() == null
            ? Cell.UNKNOWN
            : change(row.before(), row.after()),
        Cell.whole(row.measure().words()));
  }

  private static Cell cell(Measure measure, @Nullable Long amount) {
    return amount == null ? Cell.UNKNOWN : new Cell(measure.format(amount), amount);
  }

  private List<Cell> cells(Change row, boolean withCalls) {
    Cell change =
        row.percent() != null && row.after().ops() == 0
            ? new Cell("gone", row.percent())
            : change(row.before().gpuNs(), row.after().gpuNs());
    List<Cell> cells = new ArrayList<>();
    cells.addAll(List.of(Cell.time(row.before().gpuNs()), Cell.time(row.after().gpuNs()), change));
    cells.addAll(List.of(Cell.count(row.before().ops()), Cell.count(row.after().ops())));
    if (withCalls) {
      cells.addAll(List.of(Cell.time(row.before().callNs()), Cell.time(row.after().callNs())));
    }
    cells.add(withCalls ? Cell.name(row.name()) : Cell.whole(all ? row.name() : row.label()));
    return cells;
  }

  static Cell change(long before, long after) {
    Double percent = Comparison.percent(before, after);
    if (percent == null) {
      return new Cell(after > 0 ? "new" : "-", 0);
    }
    return after / before >= MIN_FACTOR
        ? new Cell(Units.count(after / before) + "x", percent)
        : new Cell(String.format(Locale.ROOT, "%+.1f%%", percent), percent);
  }
}
