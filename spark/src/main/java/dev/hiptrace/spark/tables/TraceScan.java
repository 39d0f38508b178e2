package dev.hiptrace.spark.tables;

import dev.hiptrace.replay.schema.Table;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.SupportsPushDownFilters;
import org.apache.spark.sql.connector.read.SupportsPushDownRequiredColumns;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;

/** What one query reads of a table: the columns that it uses, of the processes that can match. */
final class TraceScan implements Scan, Batch {
  static final class Builder implements SupportsPushDownRequiredColumns, SupportsPushDownFilters {
    private final Table table;
    private final List<String> folders;
    private final Configuration hadoop;
    private StructType columns;
    private List<Filter> filters = List.of();

    Builder(Table table, List<String> folders, Configuration hadoop) {
      this.table = table;
      this.folders = folders;
      this.hadoop = hadoop;
      columns = RowConverter.schemaOf(table);
    }

    @Override
    public void pruneColumns(StructType used) {
      columns = used;
    }

    /** Filters only rule processes out, so Spark must still apply all of them. */
    @Override
    public Filter[] pushFilters(Filter[] all) {
      filters = Stream.of(all).filter(ProcessBounds::canUse).toList();
      return all;
    }

    @Override
    public Filter[] pushedFilters() {
      return filters.toArray(Filter[]::new);
    }

    @Override
    public Scan build() {
      return new TraceScan(this);
    }
  }

  private record Readers(
      String table, List<String> columns, Broadcast<SerializableConfiguration> hadoop)
      implements PartitionReaderFactory {
    @Override
    public PartitionReader<InternalRow> createReader(InputPartition split) {
      return new SplitReader((Split) split, table, columns, hadoop.value().value());
    }
  }

  private final Builder query;
  private @Nullable List<Split> splits;

  private TraceScan(Builder query) {
    this.query = query;
  }

  @Override
  public StructType readSchema() {
    return query.columns;
  }

  @Override
  public String description() {
    return "columns %s, skipping by %s"
        .formatted(List.of(query.columns.fieldNames()), query.filters);
  }

  @Override
  public Batch toBatch() {
    return this;
  }

  @Override
  public InputPartition[] planInputPartitions() {
    if (splits == null) {
      try {
        splits =
            Splits.of(TraceFinder.below(query.folders, query.hadoop), query.table, query.filters);
      } catch (IOException e) {
        throw new UncheckedIOException("hiptrace: " + e.getMessage(), e);
      }
    }
    return splits.toArray(InputPartition[]::new);
  }

  @Override
  public PartitionReaderFactory createReaderFactory() {
    // Otherwise each task would parse a thousand settings.
    JavaSparkContext spark = new JavaSparkContext(SparkSession.active().sparkContext());
    return new Readers(
        query.table.name(),
        List.of(query.columns.fieldNames()),
        spark.broadcast(new SerializableConfiguration(query.hadoop)));
  }
}
