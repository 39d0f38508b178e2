package dev.hiptrace.replay.schema;

import dev.hiptrace.replay.job.LoneTrace;
import dev.hiptrace.trace.Trace;
import dev.hiptrace.trace.TraceRecord;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Turns one trace's records into the rows of one table, with no job and no terminal.
 *
 * <pre>{@code
 * TableScan scan = new TableScan(input, Schema.OPS, List.of("name", "end_ns"), rows::add);
 * trace.scan(scan);
 * scan.finish();
 * }</pre>
 */
public final class TableScan implements Consumer<TraceRecord> {
  /**
   * A trace and its place in a job.
   *
   * @param process the value of the column {@code process}
   * @param shiftNs what to add to the trace's times to have them on the job's clock
   * @param demangler is given the name of every op, and so should remember its answers
   */
  public record Input(Trace trace, int process, long shiftNs, UnaryOperator<String> demangler) {}

  private final Table table;
  private final List<Column<Object>> columns;
  private final Consumer<@Nullable Object[]> rows;
  private final LoneTrace lone;
  private final Source source;
  private final ProcessRows processRows;
  private final boolean learns;

  /** Each row is a new array of {@link Column#valueOf}'s values, but arguments are JSON text. */
  public TableScan(
      Input input, Table table, List<String> columnNames, Consumer<@Nullable Object[]> rows) {
    Trace trace = input.trace;
    this.table = table;
    this.rows = rows;
    columns = columnNames.stream().map(table::column).toList();
    lone = new LoneTrace(trace);
    source = new Source(trace, input.process, input.shiftNs, input.demangler, lone.attribution());
    processRows = new ProcessRows(trace);
    learns = table.equals(Schema.PATHS) || table.equals(Schema.CAVEATS);
  }

  @Override
  public void accept(TraceRecord record) {
    if (learns) {
      lone.observe(record);
      processRows.notePathsOf(record);
    } else {
      offer(record);
    }
  }

  /**
   * Delivers the rows that are no records. Those of {@code paths} and {@code caveats} are right
   * only after all of the trace's records; {@code processes} and {@code devices} need none.
   */
  public void finish() {
    processRows.forEach(this::offer);
    if (table.equals(Schema.CAVEATS)) {
      lone.caveats().forEach(this::offer);
    }
  }

  private void offer(Object row) {
    if (table.holds(row)) {
      @Nullable Object[] values = new Object[columns.size()];
      for (int i = 0; i < values.length; i++) {
        Column<Object> column = columns.get(i);
        values[i] =
            column.type() == Type.ARGUMENTS
                ? column.flatValueOf(source, row)
                : column.valueOf(source, row);
      }
      rows.accept(values);
    }
  }
}
