package dev.hiptrace.tools;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Text in right-aligned columns. Fractions get three decimals and a point, in any locale. */
final class Table {
  static final String NONE = "N/A";

  private final List<List<String>> rows = new ArrayList<>();

  Table(Object... headings) {
    add(headings);
  }

  /** A table with a row for each source device and a column for each destination. */
  static Table matrix(int devices, BiFunction<Integer, Integer, Object> cell) {
    Table table = new Table(row("from\\to", devices, to -> to));
    IntStream.range(0, devices)
        .forEach(from -> table.add(row(from, devices, to -> cell.apply(from, to))));
    return table;
  }

  private static Object[] row(Object label, int devices, IntFunction<Object> cell) {
    return Stream.concat(Stream.of(label), IntStream.range(0, devices).mapToObj(cell)).toArray();
  }

  void add(Object... cells) {
    rows.add(Stream.of(cells).map(Table::text).toList());
  }

  void print(PrintWriter out, String title) {
    int[] widths = new int[rows.getFirst().size()];
    Arrays.setAll(widths, i -> rows.stream().mapToInt(row -> row.get(i).length()).max().orElse(0));
    out.println();
    out.println(title);
    for (List<String> row : rows) {
      for (int i = 0; i < widths.length; i++) {
        out.print(" ".repeat(2 + widths[i] - row.get(i).length()) + row.get(i));
      }
      out.println();
    }
  }

  private static String text(Object cell) {
    return cell instanceof Double number
        ? String.format(Locale.ROOT, "%.3f", number)
        : cell.toString();
  }
}
