package dev.hiptrace.replay.schema;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.JavaPath;
import dev.hiptrace.trace.ThreadRecord;
import dev.hiptrace.trace.Trace;
import dev.hiptrace.trace.TraceRecord;
import java.util.Arrays;
import java.util.function.Consumer;

/** The rows of {@code processes}, {@code devices} and {@code paths} for one trace. */
public final class ProcessRows {
  private final Trace trace;
  private final LongObjectHashMap<JavaPath> paths = new LongObjectHashMap<>();

  public ProcessRows(Trace trace) {
    this.trace = trace;
  }

  /** Only the paths that records refer to become rows. */
  public void notePathsOf(TraceRecord record) {
    if (record instanceof ThreadRecord caused) {
      caused.path().ifPresent(path -> paths.put(caused.scopeId().orElseThrow(), path));
    }
    if (record instanceof GpuOp op) {
      op.capturePath().ifPresent(path -> paths.put(op.captureScopeId().orElseThrow(), path));
    }
  }

  /** Call after the last record. */
  public void forEach(Consumer<Object> rows) {
    rows.accept(trace);
    trace.devices().forEach(device -> rows.accept(new ProcessTables.Device(device)));
    Arrays.stream(paths.keys().toArray())
        .sorted()
        .forEach(id -> rows.accept(new ProcessTables.Scope(id, paths.get(id))));
  }
}
