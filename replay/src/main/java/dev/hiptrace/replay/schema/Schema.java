package dev.hiptrace.replay.schema;

import static java.util.stream.Collectors.toMap;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The one list of tables behind JSON lines, CSV, SQLite, Chronicle and Spark. */
public final class Schema {
  public static final Table OPS = RecordTables.OPS;
  public static final Table PROCESSES = ProcessTables.PROCESSES;
  public static final Table DEVICES = ProcessTables.DEVICES;
  public static final Table PATHS = ProcessTables.PATHS;

  /** Its rows are strings. It alone has no column {@code process}. */
  public static final Table CAVEATS = ProcessTables.CAVEATS;

  public static final List<Table> TABLES =
      List.of(
          PROCESSES,
          DEVICES,
          RecordTables.CALLS,
          OPS,
          RecordTables.APPLICATION_RANGES,
          RecordTables.MARKS,
          RecordTables.CONTEXTS,
          RecordTables.SAMPLES,
          RecordTables.COUNTERS,
          RecordTables.MIGRATIONS,
          RecordTables.UNFINISHED_CALLS,
          RecordTables.PC_SAMPLES,
          PATHS,
          RecordTables.JVM_PAUSES,
          RecordTables.WINDOWS,
          RecordTables.LOST,
          CAVEATS);

  private static final Map<Class<?>, Table> BY_CLASS =
      TABLES.stream().collect(toMap(Table::rowClass, table -> table));

  private Schema() {}

  public static Optional<Table> named(String name) {
    return TABLES.stream().filter(table -> table.name().equals(name)).findFirst();
  }

  /** Every record has a table, but for a notice, which is among the caveats. */
  public static Table tableOf(Object row) {
    Table table = BY_CLASS.get(row.getClass());
    if (table == null) {
      throw new IllegalArgumentException("unknown record: " + row.getClass());
    }
    return table;
  }
}
