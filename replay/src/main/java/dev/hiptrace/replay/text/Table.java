package dev.hiptrace.replay.text;

import com.fasterxml.jackson.annotation.JsonIgnore;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A table for the terminal or the HTML report. Names come last, so any script lines up.
 *
 * @param notes sentences that explain the rows, to show below them
 */
public record Table(
    String title,
    List<String> headings,
    List<List<Cell>> rows,
    int omittedRows,
    List<String> notes) {
  public Table(String title, List<String> headings, List<List<Cell>> rows, int omittedRows) {
    this(title, headings, rows, omittedRows, List.of());
  }

  /**
   * Text to show and, for a number, the value to sort by.
   *
   * @param fitted whether the text is as short as it can be, and must not be cut
   */
  public record Cell(String text, @Nullable Number value, @JsonIgnore boolean fitted) {
    public static final Cell UNKNOWN = new Cell("-", -1);

    public Cell(String text, @Nullable Number value) {
      this(text, value, false);
    }

    public static Cell whole(String text) {
      return new Cell(text, null, true);
    }

    public static Cell name(String text) {
      return new Cell(text, null);
    }

    public static Cell count(long count) {
      return new Cell(Units.count(count), count);
    }

    public static Cell time(@Nullable Long ns) {
      return ns == null ? UNKNOWN : new Cell(Units.time(ns), ns);
    }

    public static Cell bytes(long bytes) {
      return bytes == 0 ? UNKNOWN : new Cell(Units.bytes(bytes), bytes);
    }

    public static Cell share(@Nullable Long part, long whole) {
      if (part == null || whole <= 0) {
        return UNKNOWN;
      }
      double share = part.doubleValue() / (double) whole;
      return new Cell(Units.percent(share), share);
    }

    public static Cell percent(@Nullable Double share) {
      return share == null ? UNKNOWN : new Cell(Units.percent(share), share);
    }

    public static Cell decimal(@Nullable Double value) {
      return value == null ? UNKNOWN : new Cell(Units.decimal(value), value);
    }
  }

  /** Makes a table of the first {@code maxRows} items; {@code headings} has commas between them. */
  public static <T> Table of(
      String title, String headings, List<T> items, int maxRows, Function<T, List<Cell>> toRow) {
    List<List<Cell>> rows = items.stream().limit(maxRows).map(toRow).toList();
    return new Table(title, List.of(headings.split(", ", -1)), rows, items.size() - rows.size());
  }

  public Table withNotes(List<String> newNotes) {
    return new Table(title, headings, rows, omittedRows, newNotes);
  }

  /** Prints nothing for a table with no rows. The names' heading stands for the title. */
  public void print(PrintWriter out, int maxNameLength) {
    if (rows.isEmpty()) {
      return;
    }
    List<List<String>> lines = new ArrayList<>();
    lines.add(new ArrayList<>(headings));
    for (List<Cell> row : rows) {
      lines.add(
          row.stream()
              .map(
                  cell ->
                      Text.shorten(
                          Text.printable(cell.text),
                          cell.fitted ? Integer.MAX_VALUE : maxNameLength))
              .toList());
    }
    int[] widths = new int[headings.size()];
    for (List<String> line : lines) {
      Arrays.setAll(widths, column -> Math.max(widths[column], line.get(column).length()));
    }
    out.println();
    for (List<String> line : lines) {
      StringBuilder text = new StringBuilder();
      for (int column = 0; column < widths.length; column++) {
        String cell = line.get(column);
        String padding = " ".repeat(widths[column] - cell.length());
        boolean isNumber = rows.get(0).get(column).value != null;
        text.append(isNumber ? padding + cell : cell + padding).append("  ");
      }
      out.println(text.toString().stripTrailing());
    }
    if (omittedRows > 0) {
      out.println("  ... and " + Units.count(omittedRows) + " more");
    }
    notes.forEach(note -> out.println("  " + Text.printable(note)));
  }
}
