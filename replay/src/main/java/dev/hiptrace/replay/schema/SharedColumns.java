package dev.hiptrace.replay.schema;

import static dev.hiptrace.replay.schema.Column.column;
import static dev.hiptrace.replay.schema.Column.inSource;
import static dev.hiptrace.replay.schema.Type.BOOLEAN;
import static dev.hiptrace.replay.schema.Type.INTEGER;
import static dev.hiptrace.replay.schema.Type.TEXT;
import static dev.hiptrace.replay.schema.Type.TEXTS;
import static dev.hiptrace.replay.schema.Type.TEXT_MAP;

import dev.hiptrace.trace.ThreadRecord;
import dev.hiptrace.trace.TimedRecord;
import java.util.List;
import java.util.function.Predicate;

/** The columns that several tables have. */
final class SharedColumns {
  static final Column<Object> PROCESS =
      inSource("process", INTEGER, (source, row) -> source.number).onlyInTables();

  static final Column<TimedRecord> BEGIN = inSource("begin_ns", INTEGER, Source::beginNs);
  static final Column<TimedRecord> END = inSource("end_ns", INTEGER, Source::endNs);
  static final Column<TimedRecord> TIME = inSource("time_ns", INTEGER, Source::beginNs);

  static final List<Column<ThreadRecord>> WHO =
      List.of(
          column("thread", TEXT, ThreadRecord::thread),
          column("thread_id", INTEGER, row -> row.threadId() == 0 ? null : row.threadId()));
  static final Column<ThreadRecord> EXTERNAL_ID =
      column("external_id", INTEGER, ThreadRecord::externalId);
  static final Column<ThreadRecord> RANGES =
      column("ranges", TEXTS, row -> row.ranges().isEmpty() ? null : row.ranges());
  private static final Column<ThreadRecord> CONTEXT =
      column("context", TEXT_MAP, row -> row.context().isEmpty() ? null : row.context());

  static final Column<ThreadRecord> SCOPE_ID = column("scope_id", INTEGER, ThreadRecord::scopeId);
  static final Column<ThreadRecord> PATH_EXACT =
      column("path_exact", BOOLEAN, ThreadRecord::pathExact).onlyInTables();
  static final Column<ThreadRecord> NATIVE_WORKER =
      column("native_worker", TEXT, Values::nativeWorker).onlyInTables();

  /** All that describes the thread of a record. */
  static final List<Column<ThreadRecord>> THREAD =
      List.of(WHO.get(0), WHO.get(1), EXTERNAL_ID, RANGES, CONTEXT);

  /** All that describes the path of a record. */
  static final List<Column<ThreadRecord>> PATH =
      List.of(
          SCOPE_ID,
          PATH_EXACT,
          NATIVE_WORKER,
          Column.<ThreadRecord>inSource(
                  "path", TEXTS, (source, row) -> row.path().map(source::frames))
              .onlyInObjects(),
          Column.<ThreadRecord>column(
                  "path_exact", BOOLEAN, row -> row.path().isPresent() ? row.pathExact() : null)
              .onlyInObjects(),
          fieldIfTrue("for_waiting_thread", ThreadRecord::forWaitingThread),
          fieldIfTrue("several_threads_waited", ThreadRecord::severalThreadsWaited));

  private SharedColumns() {}

  static <R> Column<R> fieldIfTrue(String name, Predicate<R> test) {
    return Column.<R>column(name, BOOLEAN, row -> test.test(row) ? true : null).onlyInObjects();
  }
}
