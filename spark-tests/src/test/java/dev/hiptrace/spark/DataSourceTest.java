package dev.hiptrace.spark;

import static dev.hiptrace.spark.LocalSpark.lines;
import static dev.hiptrace.spark.LocalSpark.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.hiptrace.it.harness.Build;
import dev.hiptrace.spark.copy.TraceCopy;
import dev.hiptrace.trace.encoding.Layout;
import dev.hiptrace.trace.encoding.RecordKind;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import scala.jdk.javaapi.CollectionConverters;

class DataSourceTest {
  private static final long MINUTE_NS = 60_000_000_000L;
  private static final int QUEUES = 3;
  private static final int PER_QUEUE = 300;

  /** Two processes an hour apart, on different clocks. The earlier one is a copy in parts. */
  @TempDir static Path job;

  @BeforeAll
  static void record(@TempDir Path local) throws IOException {
    Launches earlier = new Launches(local, 11, MINUTE_NS, 1000 * MINUTE_NS);
    TraceCopy copy = copy(earlier, job.resolve("b/earlier"));
    earlier.add("_Z5scalePfi", 10);
    earlier.drain();
    copy.update();
    earlier.trace.context("spark.stage", "4", "spark.sql", "2");
    earlier.add("plain", 10);
    earlier.trace.span(earlier.trace.fields(MINUTE_NS, MINUTE_NS + 50, 0));
    for (RecordKind kind : List.of(RecordKind.RANGE, RecordKind.MARK, RecordKind.HOST_SAMPLE)) {
      earlier.trace.add(kind, earlier.trace.fields(MINUTE_NS, MINUTE_NS + 5, 0));
    }
    earlier.close();
    copy.finish();
    severalQueues(job.resolve("a/later"));
  }

  private static TraceCopy copy(Launches launches, Path to) throws IOException {
    return new TraceCopy(launches.folder, TestFileSystem.configuration(), TestFileSystem.at(to));
  }

  /** Some chunks end in their queue, some in the next, and one stays open through all. */
  private static void severalQueues(Path folder) throws IOException {
    try (Launches later = new Launches(folder, 22, 1061 * MINUTE_NS, 0)) {
      later.trace.ring(9);
      later.trace.add(RecordKind.MARK, later.trace.fields(1061 * MINUTE_NS, 1061 * MINUTE_NS, 0));
      for (int queue = 1; queue <= QUEUES; queue++) {
        later.add("kernel " + queue, PER_QUEUE / 2);
        later.drain();
        later.add("kernel " + queue, PER_QUEUE / 2);
        if (queue < QUEUES) {
          later.trace.startQueue();
        }
      }
    }
  }

  @Test
  void everyTableOfTheSqliteExportHasTheSameColumnsAndRows(@TempDir Path out) throws Exception {
    Path file = out.resolve("trace.db");
    Build.hiptrace("export", "--format", "sqlite", "--output", file, job).succeeded();
    try (Connection sqlite = DriverManager.getConnection("jdbc:sqlite:" + file)) {
      List<String> tables = query(sqlite, "SELECT name FROM sqlite_schema WHERE type = 'table'");
      assertThat(tables).contains("ops", "calls", "paths", "samples", "lost");
      for (String table : tables) {
        Dataset<Row> rows = read(table, job);
        assertThat(List.of(rows.columns()))
            .isEqualTo(query(sqlite, "SELECT name FROM pragma_table_info('" + table + "')"));
        if (!table.equals("caveats")) {
          assertThat(rows.collectAsList().stream().map(DataSourceTest::asInSqlite).sorted())
              .as(table)
              .containsExactlyElementsOf(
                  query(sqlite, "SELECT * FROM " + table).stream().sorted().toList());
        }
      }
    }
  }

  /** The export joins them, which no task can. */
  @Test
  void caveatsComeForEachProcess() {
    assertThat(lines(read("caveats", job)))
        .satisfiesExactly(
            line -> assertThat(line).startsWith("Process 11@test-host: Tracing was on for"),
            line -> assertThat(line).startsWith("Process 22@test-host: Tracing was on for"));
  }

  private static List<String> query(Connection sqlite, String sql) throws SQLException {
    List<String> lines = new ArrayList<>();
    try (ResultSet rows = sqlite.createStatement().executeQuery(sql)) {
      while (rows.next()) {
        List<String> values = new ArrayList<>();
        for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
          values.add(rows.getString(i));
        }
        lines.add(String.join("|", values));
      }
    }
    return lines;
  }

  private static String asInSqlite(Row row) {
    List<String> values = new ArrayList<>();
    ObjectMapper json = new ObjectMapper();
    for (int i = 0; i < row.size(); i++) {
      values.add(
          switch (row.get(i)) {
            case null -> null;
            case Boolean flag -> flag ? "1" : "0";
            case scala.collection.Map<?, ?> map ->
                json.valueToTree(CollectionConverters.asJava(map)).toString();
            case scala.collection.Seq<?> list ->
                json.valueToTree(CollectionConverters.asJava(list)).toString();
            case Object other -> other.toString();
          });
    }
    return String.join("|", values);
  }

  @Test
  void eachQueueIsATaskAndEachRecordComesOnce() {
    Dataset<Row> ops = read(" Ops ", job);
    assertThat(ops.rdd().getNumPartitions()).isEqualTo(1 + QUEUES);
    assertThat(
            lines(
                ops.where("process = 2").selectExpr("count(*)", "count(distinct correlation_id)")))
        .containsExactly("900 900");
    assertThat(lines(ops.where("process = 1").select("name", "context.`spark.stage`").distinct()))
        .containsExactlyInAnyOrder("scale(float*, int) null", "plain 4");
    assertThat(System.getProperties().stringPropertyNames()).noneMatch(n -> n.startsWith("jna."));
  }

  @Test
  void onlyTheColumnsAndProcessesThatAQueryNeedsAreRead() {
    Dataset<Row> ops = read("ops", job);
    assertThat(ops.select("name").where("bytes > 0").queryExecution().executedPlan().toString())
        .contains("columns [name, bytes]");
    long between = 30 * MINUTE_NS;
    assertThat(
            Stream.of(
                    "process = 1",
                    "process IN (2, 7)",
                    "begin_ns < " + between,
                    "end_ns >= " + between,
                    "process = 1 AND begin_ns > " + between,
                    "process = 1 OR name = 'kernel 2'",
                    "NOT (process = 1)")
                .map(filter -> ops.where(filter).select("name").javaRDD())
                .map(rows -> rows.getNumPartitions() + " tasks, " + rows.count() + " rows"))
        .containsExactly(
            "1 tasks, 20 rows",
            "3 tasks, 900 rows",
            "1 tasks, 20 rows",
            "3 tasks, 900 rows",
            "0 tasks, 0 rows",
            "4 tasks, 320 rows",
            "4 tasks, 900 rows");
  }

  @Test
  void damageShowsInLostAndFailsNoQuery(@TempDir Path folder) throws IOException {
    for (String name : List.of("1-cut", "2-flipped", "3-no-status", "4-no-definitions")) {
      severalQueues(folder.resolve(name));
    }
    try (RandomAccessFile queue = secondQueue(folder.resolve("1-cut"))) {
      queue.setLength(10);
    }
    try (RandomAccessFile queue = secondQueue(folder.resolve("2-flipped"))) {
      queue.seek(queue.length() / 2);
      queue.writeLong(-1);
    }
    Files.writeString(folder.resolve("3-no-status").resolve(Layout.STATUS_FILE), "junk");
    Files.delete(folder.resolve("4-no-definitions").resolve(Layout.DEFINITIONS_FILE));

    int cut = Contents.of(folder.resolve("1-cut")).ops().size();
    int flipped = Contents.of(folder.resolve("2-flipped")).ops().size();
    assertThat(List.of(cut, flipped)).allMatch(ops -> ops > 0 && ops < QUEUES * PER_QUEUE);
    assertThat(lines(read("ops", folder).groupBy("process").count()))
        .containsExactlyInAnyOrder("1 " + cut, "2 " + flipped);
    assertThat(lines(read("lost", folder).select("process", "cause")))
        .containsExactlyInAnyOrder("1 damaged", "2 damaged", "3 damaged", "4 damaged");
    assertThat(String.join("\n", lines(read("caveats", folder))))
        .contains("3-no-status is not a trace", "4-no-definitions is part of a trace");
  }

  private static RandomAccessFile secondQueue(Path trace) throws IOException {
    return new RandomAccessFile(Layout.queueFolder(trace, 2).resolve("1.cq4").toFile(), "rw");
  }

  @Test
  void aKilledExecutorsCopyIsMarked(@TempDir Path folder) throws IOException {
    Launches killed = new Launches(folder.resolve("local"), 33, MINUTE_NS, 0);
    Path copied = folder.resolve("copy");
    TraceCopy copy = copy(killed, copied);
    for (int update = 0; update < 2; update++) {
      killed.add("kernel", 10);
      killed.drain();
      copy.update();
    }
    Files.write(copied.resolve(Layout.STATUS_FILE), new byte[0]);
    assertThat(read("ops", copied).where("begin_ns > " + MINUTE_NS).count()).isEqualTo(20);
    assertThat(lines(read("processes", copied).select("state"))).containsExactly("died");
    assertThat(lines(read("lost", copied))).containsExactly("1 cutShort null");
  }

  @Test
  void severalFoldersAndPatternsGiveEachTraceOnceAndParquetKeepsIt(@TempDir Path out) {
    Dataset<Row> marks =
        LocalSpark.SESSION
            .read()
            .format("hiptrace")
            .option("table", "marks")
            .load(job + "/*/later", job + "/a", job + "/b");
    marks.write().parquet(out + "/marks");
    assertThat(lines(LocalSpark.SESSION.read().parquet(out + "/marks")))
        .hasSize(2)
        .containsExactlyInAnyOrderElementsOf(lines(marks));
  }

  @Test
  void badInputIsNamed(@TempDir Path empty) {
    assertThatThrownBy(() -> read("kernels", job))
        .hasMessageContainingAll("no table 'kernels'", "ops, ");
    assertThatThrownBy(() -> LocalSpark.SESSION.read().format("hiptrace").load())
        .hasMessageContaining("name the folder");
    assertThatThrownBy(() -> read("ops", empty).count())
        .hasMessageContaining("no trace in " + empty);
    assertThatThrownBy(() -> read("ops", empty.resolve("typo")).count())
        .hasMessageContaining("typo does not exist");
  }
}
