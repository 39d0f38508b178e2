package dev.hiptrace.sparkjob;

import java.io.IOException;
import java.util.concurrent.TimeoutException;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.scheduler.SparkListenerStageSubmitted;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;

/**
 * Runs three queries whose functions launch kernels, reads the trace that its argument names, and
 * then waits for the end of its input.
 */
public final class Queries {
  private static final long LISTENER_WAIT_MS = 120_000;

  /** Prints {@code stage STAGE JOB QUERY} as the driver knows them. Jobs run one at a time. */
  private static final class StagePrinter extends SparkListener {
    private int job;

    @Override
    public void onJobStart(SparkListenerJobStart start) {
      job = start.jobId();
    }

    @Override
    public void onStageSubmitted(SparkListenerStageSubmitted stage) {
      String query = stage.properties().getProperty("spark.sql.execution.id");
      System.out.println("stage " + stage.stageInfo().stageId() + " " + job + " " + query);
    }
  }

  private Queries() {}

  public static void main(String[] args) throws IOException, TimeoutException {
    SparkSession spark = SparkSession.builder().getOrCreate();
    System.out.println("application " + spark.sparkContext().applicationId());
    spark.sparkContext().addSparkListener(new StagePrinter());
    spark.udf().register("score", (UDF1<Long, Long>) Functions::score, DataTypes.LongType);
    spark.udf().register("embed", (UDF1<Long, Long>) Functions::embed, DataTypes.LongType);
    spark.udf().register("flaky", (UDF1<Long, Long>) Functions::flaky, DataTypes.LongType);
    String[] queries = {
      "SELECT score(id) FROM range(0, 40, 1, 4)",
      "SELECT embed(sum(score(id))) FROM range(0, 30, 1, 3) GROUP BY id % 5",
      "SELECT flaky(id) FROM range(0, 20, 1, 2)"
    };
    for (int i = 0; i < queries.length; i++) {
      int rows = spark.sql(queries[i]).collectAsList().size();
      System.out.println("query " + (i + 1) + " has " + rows + " rows");
    }
    try {
      Row op = spark.read().format("hiptrace").load(args[0]).select("name").first();
      System.out.println("the data source reads " + op.getString(0));
    } catch (UnsupportedOperationException e) {
      System.out.println(e.getMessage());
    }
    spark.sparkContext().listenerBus().waitUntilEmpty(LISTENER_WAIT_MS);
    System.out.println("done");
    while (System.in.read() >= 0) {}
    spark.stop();
  }
}
