package dev.hiptrace.spark;

import static dev.hiptrace.spark.LocalSpark.lines;
import static dev.hiptrace.spark.LocalSpark.read;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.hiptrace.it.harness.Build;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.Lost;
import dev.hiptrace.trace.Trace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A cluster is slow to start, so one run on each release of Spark serves every check. */
@Timeout(900)
class ClusterTest {
  private static final List<String> EXECUTORS = List.of("0", "1");

  /** The second query sums 30 scores in 5 groups. The third fails once, in its 14th row. */
  private static final Map<String, Integer> LAUNCHES =
      Map.of("score", 40 + 30, "embed", 5 * 3, "flaky", 20 + 4);

  /** A launch as the job's function noted it. */
  private record Launch(
      String function, String executor, String stage, String task, String attempt) {
    static Launch parse(String line) {
      String[] words = line.split(" ", -1);
      return new Launch(words[0], words[1], words[2], words[3], words[4]);
    }
  }

  @TempDir Path folder;
  private List<Launch> launches;
  private String application;

  /** By stage: the driver's line of four words, which are "stage", the stage, its job and query. */
  private Map<String, String[]> stages;

  @Test
  void spark4TagsEachOpAndLeavesFinishedCopiesThatTheDataSourceReads() throws IOException {
    try (Cluster cluster = new Cluster(Cluster.Setup.SPARK_4, folder)) {
      runQueries(cluster, EXECUTORS);
      assertThat(stop(cluster)).contains("the data source reads scale(float*, int)");
      checkTagsAndCallers(cluster);
      for (String executor : EXECUTORS) {
        Contents contents = Contents.of(copyOf(cluster, executor));
        assertThat(contents.state()).isEqualTo(Trace.State.FINISHED);
        assertThat(contents.losses()).isEmpty();
      }
      JsonNode summary = summary(cluster.copies);
      assertThat(summary.get("caveats").toString()).doesNotContain("Tracing was on for");
      JsonNode total = summary.get("total");
      assertThat(totals("ops", cluster)).isEqualTo(total.get("ops") + " " + total.get("gpuNs"));
      assertThat(totals("calls", cluster))
          .isEqualTo(total.get("calls") + " " + total.get("callNs"));
      checkTheManualsQueries(cluster);
    }
  }

  @Test
  void spark3TagsEachOpAndAKilledExecutorLeavesAMarkedCopy() throws Exception {
    try (Cluster cluster = new Cluster(Cluster.Setup.SPARK_3, folder)) {
      runQueries(cluster, EXECUTORS);
      long launched = launches.stream().filter(launch -> launch.executor.equals("1")).count();
      for (int round = 0; copiedOps(cluster, "1") < launched; round++) {
        assertThat(round).as("rounds of waiting for the copy to have every op").isLessThan(300);
        Thread.sleep(200);
      }
      cluster.kill(Contents.of(copyOf(cluster, "1")).pid());
      assertThat(stop(cluster)).contains("needs Spark on JDK 17 or later, and this is JDK 11");
      checkTagsAndCallers(cluster);
      assertThat(Contents.of(copyOf(cluster, "0")).state()).isEqualTo(Trace.State.FINISHED);
      Contents killed = Contents.of(copyOf(cluster, "1"));
      assertThat(killed.state()).isEqualTo(Trace.State.DIED);
      assertThat(killed.losses()).containsExactly(Lost.Cause.CUT_SHORT);
    }
  }

  @Test
  void inLocalModeOnJdk8TheDriverIsTaggedAndCopied() throws IOException {
    try (Cluster cluster = new Cluster(Cluster.Setup.SPARK_3_LOCAL, folder)) {
      runQueries(cluster, List.of("driver"));
      stop(cluster);
      Contents copy = Contents.of(copyOf(cluster, "driver"));
      assertThat(copy.ops().stream().map(GpuOp::context))
          .containsExactlyInAnyOrderElementsOf(launches.stream().map(this::contextOf).toList());
      assertThat(copy.state()).isEqualTo(Trace.State.FINISHED);
      assertThat(copy.losses()).isEmpty();
    }
  }

  private void runQueries(Cluster cluster, List<String> executors) throws IOException {
    cluster.awaitQueries();
    launches = Files.readAllLines(cluster.launches).stream().map(Launch::parse).toList();
    assertThat(launches.stream().collect(toMap(Launch::function, launch -> 1, Integer::sum)))
        .isEqualTo(LAUNCHES);
    assertThat(launches).extracting(Launch::executor).hasSameElementsAs(executors);
    assertThat(launches).extracting(Launch::attempt).contains("1");
  }

  private String stop(Cluster cluster) {
    String stdout = cluster.stop().stdout();
    application = linesOf(stdout, "application").findFirst().orElseThrow()[1];
    stages = linesOf(stdout, "stage").collect(toMap(words -> words[1], words -> words));
    return stdout;
  }

  private static Stream<String[]> linesOf(String output, String firstWord) {
    return output.lines().map(line -> line.split(" ", -1)).filter(w -> w[0].equals(firstWord));
  }

  private static Path copyOf(Cluster cluster, String executor) throws IOException {
    try (Stream<Path> folders = Files.walk(cluster.copies, 2)) {
      return folders
          .filter(path -> path.getFileName().toString().startsWith("executor-" + executor + "-"))
          .findAny()
          .orElseThrow(() -> new IOException("executor " + executor + " has no copy"));
    }
  }

  private static int copiedOps(Cluster cluster, String executor) {
    try {
      return Contents.of(copyOf(cluster, executor)).ops().size();
    } catch (IOException | NoSuchElementException notYet) {
      return 0;
    }
  }

  private void checkTagsAndCallers(Cluster cluster) throws IOException {
    List<Map<String, String>> contexts = new ArrayList<>();
    Map<String, Integer> byCaller = new TreeMap<>();
    for (String executor : EXECUTORS) {
      Path copy = copyOf(cluster, executor);
      assertThat(copy.getParent()).hasFileName(application);
      Contents.of(copy).ops().stream().map(GpuOp::context).forEach(contexts::add);
      for (JsonNode row : summary(copy).get("callers")) {
        int ops = row.get("cost").get("ops").asInt();
        if (ops > 0) {
          byCaller.merge(functionOf(row.get("caller").asText()), ops, Integer::sum);
        }
      }
      assertThat(cluster.linesOf(application, executor))
          .satisfiesExactly(
              line -> assertThat(line).startsWith("hiptrace: tracing to "),
              line -> assertThat(line).isEqualTo("hiptrace: copying the trace to file:" + copy));
    }
    assertThat(contexts)
        .containsExactlyInAnyOrderElementsOf(launches.stream().map(this::contextOf).toList());
    assertThat(byCaller).isEqualTo(LAUNCHES);
  }

  private static String functionOf(String caller) {
    return caller.replaceFirst("dev\\.hiptrace\\.sparkjob\\.Functions\\.(\\w+):\\d+", "$1");
  }

  private Map<String, String> contextOf(Launch launch) {
    return Map.of(
        "spark.app", application,
        "spark.executor", launch.executor,
        "spark.job", stages.get(launch.stage)[2],
        "spark.stage", launch.stage,
        "spark.task", launch.task,
        "spark.attempt", launch.attempt,
        "spark.sql", stages.get(launch.stage)[3]);
  }

  private static JsonNode summary(Path traces) throws IOException {
    return new ObjectMapper()
        .readTree(Build.hiptrace("summary", "--format", "json", traces).succeeded().stdout());
  }

  private static String totals(String table, Cluster cluster) {
    return lines(read(table, cluster.copies).selectExpr("count(*)", "sum(end_ns - begin_ns)"))
        .getFirst();
  }

  /** Its blocks of SQL are the views, and then time by stage, query and line, and stragglers. */
  private void checkTheManualsQueries(Cluster cluster) throws IOException {
    List<String> blocks =
        Pattern.compile("(?s)```sql\n(.*?)```")
            .matcher(Files.readString(Build.ROOT.resolve("docs/spark.md")))
            .results()
            .map(block -> block.group(1).replaceAll("hdfs:[^']*", cluster.copies.toString()))
            .toList();
    assertThat(blocks).hasSize(5);
    blocks.getFirst().lines().forEach(LocalSpark.SESSION::sql);
    assertThat(opsBy("stage", blocks.get(1))).isEqualTo(launchesBy(Launch::stage));
    assertThat(opsBy("query", blocks.get(2)))
        .isEqualTo(launchesBy(launch -> stages.get(launch.stage)[3]));
    assertThat(opsBy("caller", blocks.get(3))).isEqualTo(LAUNCHES);
    assertThat(opsBy("task", blocks.get(4))).isEqualTo(launchesBy(Launch::task));
  }

  private static Map<String, Integer> opsBy(String column, String query) {
    return LocalSpark.SESSION.sql(query).collectAsList().stream()
        .collect(
            toMap(row -> functionOf(row.getAs(column)), row -> row.<Long>getAs("ops").intValue()));
  }

  private Map<String, Integer> launchesBy(Function<Launch, String> key) {
    return launches.stream().collect(toMap(key, launch -> 1, Integer::sum));
  }
}
