package dev.hiptrace.spark;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Consumer;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * Times the data source with one task at a time. Takes a scratch folder, and the records in each
 * trace.
 */
public final class DataSourceBenchmark {
  private static final int TRACES = 10;
  private static final int QUEUES = 4;
  private static final int LAUNCHES_PER_TASK = 1000;
  private static final int ROUNDS = Integer.getInteger("rounds", 3);

  /** The CPU time is the whole JVM's, with its compilers and collector. */
  private record Time(double wallSeconds, double cpuSeconds) {}

  private DataSourceBenchmark() {}

  public static void main(String[] args) throws IOException {
    Path all = Path.of(args[0]);
    long records = Long.parseLong(args[1]);
    for (int i = 0; i < TRACES; i++) {
      records = record(all.resolve("executor-" + i), i, Long.parseLong(args[1]));
    }
    System.out.printf(
        "Traces of %,d records, half of them ops; the best of %d rounds%n", records, ROUNDS);
    measure(
        "GPU time by stage",
        all,
        records,
        ops ->
            ops.selectExpr("context['spark.stage'] AS stage", "end_ns - begin_ns AS ns")
                .groupBy("stage")
                .sum("ns")
                .collectAsList());
    measure(
        "every column of ops",
        all,
        records,
        ops -> ops.write().format("noop").mode("append").save());
    LocalSpark.SESSION.stop();
  }

  /** Returns how many records it came to. */
  private static long record(Path folder, int executor, long records) throws IOException {
    long tasksPerQueue = Math.max(1, records / 2 / LAUNCHES_PER_TASK / QUEUES);
    try (Launches launches = new Launches(folder, 100 + executor, 1_000_000_000, 0)) {
      for (long task = 0; task < tasksPerQueue * QUEUES; task++) {
        if (task > 0 && task % tasksPerQueue == 0) {
          launches.trace.startQueue();
        }
        String stage = Long.toString(task / 100);
        launches.trace.context(
            ("spark.app app-20260101000000-0000 spark.executor %d spark.sql %s spark.job %s"
                    + " spark.stage %s spark.task %d spark.attempt 0")
                .formatted(executor, stage, stage, stage, task)
                .split(" "));
        launches.add("kernel " + task % 20, LAUNCHES_PER_TASK);
      }
      return 2 * launches.count();
    }
  }

  private static void measure(String name, Path all, long records, Consumer<Dataset<Row>> query) {
    Time many = best(all, query);
    Time one = best(all.resolve("executor-0"), query);
    double millions = TRACES * records / 1e6;
    System.out.printf(
        "%-20s %4.1f million records a second, %4.1f a second of CPU time;"
            + " %d traces take %.1f times as long as one%n",
        name,
        millions / many.wallSeconds,
        millions / many.cpuSeconds,
        TRACES,
        many.wallSeconds / one.wallSeconds);
  }

  private static Time best(Path traces, Consumer<Dataset<Row>> query) {
    long wallNs = Long.MAX_VALUE;
    long cpuNs = Long.MAX_VALUE;
    for (int round = 0; round < ROUNDS; round++) {
      Duration cpuBefore = cpuTime();
      long beginNs = System.nanoTime();
      query.accept(LocalSpark.read("ops", traces));
      wallNs = Math.min(wallNs, System.nanoTime() - beginNs);
      cpuNs = Math.min(cpuNs, cpuTime().minus(cpuBefore).toNanos());
    }
    return new Time(wallNs / 1e9, cpuNs / 1e9);
  }

  private static Duration cpuTime() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
  }
}
