package dev.hiptrace.spark;

import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** The one Spark session in this JVM, with one core. */
final class LocalSpark {
  static final SparkSession SESSION =
      SparkSession.builder()
          .master("local[1]")
          .config("spark.driver.host", "127.0.0.1")
          .config("spark.driver.bindAddress", "127.0.0.1")
          .config("spark.ui.enabled", false)
          .config("spark.sql.shuffle.partitions", 1)
          .config("spark.sql.warehouse.dir", "target/warehouse")
          .getOrCreate();

  private LocalSpark() {}

  static Dataset<Row> read(String table, Path folder) {
    return SESSION.read().format("hiptrace").option("table", table).load(folder.toString());
  }

  /** Each row's values, with spaces between. */
  static List<String> lines(Dataset<Row> rows) {
    return rows.collectAsList().stream().map(row -> row.mkString(" ")).toList();
  }
}
