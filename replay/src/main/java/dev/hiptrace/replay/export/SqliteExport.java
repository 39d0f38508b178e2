package dev.hiptrace.replay.export;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.hiptrace.replay.job.Job;
import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.schema.Column;
import dev.hiptrace.replay.schema.ProcessRows;
import dev.hiptrace.replay.schema.Schema;
import dev.hiptrace.replay.schema.Source;
import dev.hiptrace.replay.schema.Table;
import dev.hiptrace.replay.schema.Type;
import dev.hiptrace.replay.text.Bundled;
import dev.hiptrace.trace.Notice;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Every table of the {@link Schema} in one database. */
final class SqliteExport {
  private static final int BATCH_ROWS = 2048;

  private final Map<Table, PreparedStatement> inserts = new HashMap<>();
  private int batched;

  private SqliteExport() {}

  static void write(Job job, Path file) throws IOException, SQLException {
    // Empties a file that a link leads to, and fails more clearly than SQLite would.
    Files.write(file, new byte[0]);
    try (Connection database = DriverManager.getConnection("jdbc:sqlite:" + file.toUri());
        Statement statement = database.createStatement()) {
      statement.executeUpdate(Bundled.text(SqliteExport.class, "settings.sql"));
      database.setAutoCommit(false);
      SqliteExport export = new SqliteExport();
      for (Table table : Schema.TABLES) {
        statement.executeUpdate(definition(table));
        export.inserts.put(table, database.prepareStatement(insertion(table)));
      }
      job.jvms().forEach(export::add);
      Source any = Source.of(job.jvms().get(0));
      job.caveats().forEach(caveat -> export.insert(any, caveat));
      export.flush();
      statement.executeUpdate(Bundled.text(SqliteExport.class, "indexes.sql"));
      database.commit();
    }
  }

  private static String definition(Table table) {
    return table.columns().stream()
        .map(column -> column.name() + " " + affinity(column.type()))
        .collect(joining(", ", "CREATE TABLE " + table.name() + " (", ")"));
  }

  private static String affinity(Type type) {
    return switch (type) {
      case INTEGER, HANDLE, BOOLEAN -> "INTEGER";
      case REAL -> "REAL";
      case TEXT, TEXTS, INTEGERS, TEXT_MAP, ARGUMENTS -> "TEXT";
    };
  }

  private static String insertion(Table table) {
    return table.columns().stream()
        .map(column -> "?")
        .collect(joining(", ", "INSERT INTO " + table.name() + " VALUES (", ")"));
  }

  private void add(Jvm jvm) {
    Source source = Source.of(jvm);
    ProcessRows processRows = new ProcessRows(jvm.trace());
    jvm.readSelected(
        record -> {
          if (!(record instanceof Notice)) {
            processRows.notePathsOf(record);
            insert(source, record);
          }
        });
    processRows.forEach(row -> insert(source, row));
  }

  private void insert(Source source, Object row) {
    Table table = Schema.tableOf(row);
    PreparedStatement insert = requireNonNull(inserts.get(table));
    List<Column<Object>> columns = table.columns();
    try {
      for (int i = 0; i < columns.size(); i++) {
        insert.setObject(i + 1, columns.get(i).flatValueOf(source, row));
      }
      insert.addBatch();
      if (++batched == BATCH_ROWS) {
        flush();
      }
    } catch (SQLException e) {
      throw new UncheckedIOException(new IOException(e.getMessage(), e));
    }
  }

  private void flush() throws SQLException {
    for (PreparedStatement insert : inserts.values()) {
      insert.executeBatch();
    }
    batched = 0;
  }
}
