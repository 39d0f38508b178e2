package dev.hiptrace.spark.tables;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.hiptrace.replay.schema.Schema;
import dev.hiptrace.replay.schema.Table;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** One table of the traces below some folders. */
public final class TraceTable implements SupportsRead {
  private final Table table;
  private final List<String> folders = new ArrayList<>();
  private final Configuration hadoop = SparkSession.active().sessionState().newHadoopConf();

  public TraceTable(CaseInsensitiveStringMap options) throws IOException {
    String name = options.getOrDefault("table", Schema.OPS.name());
    table =
        Schema.named(name.strip().toLowerCase(Locale.ROOT)).orElseThrow(() -> noSuchTable(name));
    if (options.containsKey("path")) {
      folders.add(options.get("path"));
    }
    if (options.containsKey("paths")) {
      folders.addAll(List.of(new ObjectMapper().readValue(options.get("paths"), String[].class)));
    }
    if (folders.isEmpty() || folders.stream().anyMatch(String::isBlank)) {
      throw new IllegalArgumentException(
          "hiptrace: name the folder that has the traces, as in load(\"hdfs:///traces\")");
    }
    // As with Spark's own formats, an option may be a setting of the file system.
    options.asCaseSensitiveMap().forEach(hadoop::set);
  }

  private static IllegalArgumentException noSuchTable(String name) {
    return new IllegalArgumentException(
        "hiptrace: there is no table '%s'; use one of %s"
            .formatted(name, Schema.TABLES.stream().map(Table::name).collect(joining(", "))));
  }

  @Override
  public String name() {
    return "hiptrace " + table.name();
  }

  @Override
  @SuppressWarnings("deprecation") // Spark 3.5 demands it.
  public StructType schema() {
    return RowConverter.schemaOf(table);
  }

  @Override
  public Set<TableCapability> capabilities() {
    return Set.of(TableCapability.BATCH_READ);
  }

  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
    return new TraceScan.Builder(table, folders, hadoop);
  }
}
