package dev.hiptrace.replay.report;

import dev.hiptrace.replay.summary.Summary;
import dev.hiptrace.replay.summary.SummaryTables;
import dev.hiptrace.replay.text.Table;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One of the summary's tables, each of whose rows leads to the records that it counts. */
record Sheet(
    String title, List<String> headings, List<Row> rows, int omittedRows, List<String> notes) {
  /** A cell that is a number has a value to sort by. */
  record Row(List<String> cells, List<@Nullable Number> values, List<Target> targets) {}

  static List<Sheet> allOf(Summary summary, int maxRows) {
    SummaryTables tables = new SummaryTables(summary, maxRows, false);
    List<Sheet> sheets = new ArrayList<>();
    tables.looseEnds().forEach(table -> sheets.add(of(table)));
    sheets.add(ofDevices(tables.devices(), summary));
    sheets.add(of(tables.callers()));
    tables.details(true).forEach(table -> sheets.add(of(table)));
    return sheets.stream().filter(sheet -> !sheet.rows.isEmpty()).toList();
  }

  /** The rows may be in the order of busy time, which is their first cell. */
  private static Sheet ofDevices(Table table, Summary summary) {
    Sheet sheet = of(table);
    List<Summary.Device> left = new ArrayList<>(summary.devices());
    for (Row row : sheet.rows) {
      Summary.Device device =
          left.stream()
              .filter(one -> Objects.equals(row.values.get(0), one.busyNs()))
              .findFirst()
              .orElseThrow();
      left.remove(device);
      // The other processes that share a GPU may know it by other ordinals.
      row.targets
              .get(0)
              .on(device.ops() > 0 ? LaneKind.STREAM : LaneKind.CALLS)
              .in(List.of(device.process()))
              .device =
          device.device();
    }
    return sheet;
  }

  private static Sheet of(Table table) {
    return new Sheet(
        Page.name(table.title()),
        table.headings().stream().map(Page::name).toList(),
        table.rows().stream().map(cells -> row(table.headings(), cells)).toList(),
        table.omittedRows(),
        table.notes().stream().map(Page::line).toList());
  }

  private static Row row(List<String> headings, List<Table.Cell> cells) {
    List<String> texts = cells.stream().map(cell -> Page.name(cell.text())).toList();
    List<@Nullable Number> values = new ArrayList<>();
    Map<String, String> names = new LinkedHashMap<>();
    for (int column = 0; column < cells.size(); column++) {
      values.add(cells.get(column).value());
      if (cells.get(column).value() == null) {
        names.put(headings.get(column), texts.get(column));
      }
    }
    return new Row(texts, values, RowTargets.of(names));
  }
}
