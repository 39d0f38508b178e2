package dev.hiptrace.spark.tables;

import static java.util.Objects.requireNonNull;

import dev.hiptrace.replay.schema.Schema;
import dev.hiptrace.replay.schema.Table;
import dev.hiptrace.replay.schema.Values;
import dev.hiptrace.trace.Lost;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.jspecify.annotations.Nullable;

/** Hands a split's rows to Spark. It holds no more of them than one step of the pass gives. */
final class SplitReader implements PartitionReader<InternalRow> {
  private final Split split;
  private final Table table;
  private final List<String> columns;
  private final Configuration hadoop;
  private final RowConverter converter;
  private final Queue<InternalRow> rows = new ArrayDeque<>();
  private @Nullable SplitPass pass;
  private @Nullable InternalRow current;
  private boolean hasMore = true;

  SplitReader(Split split, String tableName, List<String> columns, Configuration hadoop) {
    this.split = split;
    table = Schema.named(tableName).orElseThrow();
    this.columns = columns;
    this.hadoop = hadoop;
    converter = new RowConverter(table, columns);
  }

  @Override
  public boolean next() throws IOException {
    while (rows.isEmpty() && hasMore) {
      hasMore = step();
    }
    current = rows.poll();
    return current != null;
  }

  private boolean step() throws IOException {
    if (split instanceof Split.Unreadable unreadable) {
      add(columns.stream().map(valuesOf(unreadable)::get).toArray());
      return false;
    }
    if (pass == null) {
      pass = new SplitPass((Split.Queues) split, table, columns, hadoop, this::add);
    }
    return pass.step();
  }

  /** Its row in {@code lost} or in {@code caveats}. */
  private static Map<String, Object> valuesOf(Split.Unreadable trace) {
    return Map.of(
        "process",
        (long) trace.process(),
        "cause",
        requireNonNull(Values.orNull(Lost.Cause.DAMAGED)),
        "text",
        "Left out process " + trace.process() + ": " + trace.problem() + ".");
  }

  private void add(@Nullable Object[] values) {
    rows.add(converter.convert(values));
  }

  @Override
  public InternalRow get() {
    return requireNonNull(current);
  }

  @Override
  public void close() throws IOException {
    if (pass != null) {
      pass.close();
    }
  }
}
