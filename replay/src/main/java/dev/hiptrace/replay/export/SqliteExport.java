package dev.hiptrace.replay.export;

import dev.hiptrace.replay.job.Job;
import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.text.Bundled;
import dev.hiptrace.replay.text.Json;
import dev.hiptrace.replay.text.KernelNames;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.JavaPath;
import dev.hiptrace.trace.JvmPause;
import dev.hiptrace.trace.Lost;
import dev.hiptrace.trace.Mark;
import dev.hiptrace.trace.Notice;
import dev.hiptrace.trace.PcSample;
import dev.hiptrace.trace.ThreadRecord;
import dev.hiptrace.trace.TimedRange;
import dev.hiptrace.trace.Trace;
import dev.hiptrace.trace.TraceRecord;
import dev.hiptrace.trace.UnfinishedCall;
import dev.hiptrace.trace.Window;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Every record as a row of the tables in {@code schema.sql}. */
final class SqliteExport {
  private static final int BATCH_ROWS = 2048;

  private final Connection database;
  private final Map<String, PreparedStatement> inserts = new HashMap<>();
  private final Map<Long, JavaPath> paths = new HashMap<>();
  private int batched;

  private SqliteExport(Connection database) {
    this.database = database;
  }

  static void write(Job job, Path file) throws IOException, SQLException {
    // Empties a file that a link leads to, and fails more clearly than SQLite would.
    Files.write(file, new byte[0]);
    try (Connection database = DriverManager.getConnection("jdbc:sqlite:" + file.toUri());
        Statement statement = database.createStatement()) {
      statement.executeUpdate(Bundled.text(SqliteExport.class, "schema.sql"));
      database.setAutoCommit(false);
      SqliteExport export = new SqliteExport(database);
      job.jvms().forEach(export::add);
      job.caveats().forEach(caveat -> export.insert("caveats", caveat));
      export.flush();
      database.commit();
    }
  }

  private void add(Jvm jvm) {
    jvm.read(record -> add(jvm, record));
    Trace trace = jvm.trace();
    int process = jvm.number();
    insert(
        "processes",
        process,
        trace.pid(),
        jvm.host(),
        trace.state(),
        trace.simulated(),
        jvm.align(trace.startNs()),
        jvm.align(trace.endNs()),
        trace.toEpochNs(0) - jvm.align(0));
    for (Map<String, String> device : trace.devices()) {
      insert(
          "devices",
          process,
          device.get("ordinal"),
          device.get("runtime"),
          device.get("name"),
          device.get("memoryBytes"),
          device.get("architecture"));
    }
    paths.forEach(
        (id, path) ->
            insert("paths", process, id, jvm.attribution().caller(path), path.toString()));
    paths.clear();
  }

  private void add(Jvm jvm, TraceRecord record) {
    int process = jvm.number();
    if (record instanceof ApiCall call) {
      work(
          "calls",
          jvm,
          call.name(),
          call,
          call.correlationId(),
          call.result(),
          call.device(),
          arguments(call),
          Values.nativeWorker(call));
    } else if (record instanceof GpuOp op) {
      op.capturePath()
          .ifPresent(path -> paths.putIfAbsent(op.captureScopeId().orElseThrow(), path));
      work(
          "ops",
          jvm,
          KernelNames.of(op),
          op,
          op.correlationId(),
          op.kind(),
          op.device(),
          op.stream(),
          op.bytes(),
          op.direction(),
          Values.nativeWorker(op),
          op.captureScopeId(),
          Values.capturePathExact(op));
    } else if (record instanceof TimedRange range) {
      onThread(
          "ranges",
          jvm,
          range.name(),
          range,
          Values.endNs(jvm, range),
          range.externalId(),
          range.group(),
          range.automatic());
    } else if (record instanceof Mark mark) {
      onThread("marks", jvm, mark.name(), mark, mark.externalId());
    } else if (record instanceof UnfinishedCall call) {
      onThread("unfinished_calls", jvm, call.name(), call, scopeId(call));
    } else if (record instanceof PcSample sample) {
      insert(
          "pc_samples",
          process,
          sample.kernel().map(KernelNames::demangle),
          sample.offsetBytes(),
          sample.stallReason(),
          sample.count(),
          scopeId(sample));
    } else if (record instanceof JvmPause pause) {
      insert(
          "jvm_pauses",
          process,
          pause.cause(),
          pause.detail(),
          pause.threadId(),
          Values.beginNs(jvm, pause),
          Values.endNs(jvm, pause));
    } else if (record instanceof Window window) {
      insert("windows", process, Values.beginNs(jvm, window), Values.endNs(jvm, window));
    } else if (record instanceof Lost lost) {
      insert("lost", process, lost.cause(), lost.count());
    } else if (!(record instanceof Notice)) { // Among the caveats.
      throw new IllegalArgumentException("unknown record: " + record.getClass());
    }
  }

  private void work(
      String table, Jvm jvm, String name, ThreadRecord record, @Nullable Object... more) {
    String ranges = record.ranges().isEmpty() ? null : json(record.ranges());
    @Nullable Object[] shared = {
      Values.endNs(jvm, record), record.externalId(), scopeId(record), record.pathExact(), ranges
    };
    onThread(table, jvm, name, record, concat(shared, more));
  }

  private void onThread(
      String table, Jvm jvm, String name, ThreadRecord record, @Nullable Object... more) {
    @Nullable Object[] shared = {
      jvm.number(),
      name,
      record.thread(),
      record.threadId() == 0 ? null : record.threadId(),
      Values.beginNs(jvm, record)
    };
    insert(table, concat(shared, more));
  }

  private static @Nullable Object[] concat(@Nullable Object[] first, @Nullable Object[] second) {
    @Nullable Object[] both = Arrays.copyOf(first, first.length + second.length);
    System.arraycopy(second, 0, both, first.length, second.length);
    return both;
  }

  private OptionalLong scopeId(ThreadRecord record) {
    record.path().ifPresent(path -> paths.putIfAbsent(record.scopeId().orElseThrow(), path));
    return record.scopeId();
  }

  private static String arguments(ApiCall call) {
    Map<String, Object> arguments = new LinkedHashMap<>();
    call.arguments().forEach(argument -> arguments.put(argument.name(), argument.value()));
    return json(arguments);
  }

  private static String json(Object value) {
    try {
      return Json.compact(value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void insert(String table, @Nullable Object... values) {
    try {
      PreparedStatement insert = inserts.get(table);
      if (insert == null) {
        insert =
            database.prepareStatement(
                "INSERT INTO " + table + " VALUES (?" + ", ?".repeat(values.length - 1) + ")");
        inserts.put(table, insert);
      }
      for (int i = 0; i < values.length; i++) {
        insert.setObject(i + 1, Values.orNull(values[i]));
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
