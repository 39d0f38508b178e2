package dev.hiptrace.replay.export;

import static java.util.stream.Collectors.joining;

import dev.hiptrace.replay.job.Job;
import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.schema.Column;
import dev.hiptrace.replay.schema.ProcessRows;
import dev.hiptrace.replay.schema.Schema;
import dev.hiptrace.replay.schema.Source;
import dev.hiptrace.replay.terminal.OutputFile;
import dev.hiptrace.replay.text.KernelNames;
import dev.hiptrace.replay.text.Text;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.Direction;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.Mark;
import dev.hiptrace.trace.ThreadRecord;
import dev.hiptrace.trace.TimedRange;
import dev.hiptrace.trace.TraceRecord;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** rocprofv3's CSV files for one JVM, and two more that tie their rows to Java. */
final class CsvExport {
  private static final String API_COLUMNS =
      "Domain,Function,Process_Id,Thread_Id,Correlation_Id,Start_Timestamp,End_Timestamp";
  private static final String KERNEL_COLUMNS =
      "Kind,Agent_Id,Queue_Id,Stream_Id,Thread_Id,Dispatch_Id,Kernel_Id,Kernel_Name,Correlation_Id,"
          + "Start_Timestamp,End_Timestamp,LDS_Block_Size,Scratch_Size,VGPR_Count,Accum_VGPR_Count,SGPR_Count,"
          + "Workgroup_Size_X,Workgroup_Size_Y,Workgroup_Size_Z,Grid_Size_X,Grid_Size_Y,Grid_Size_Z";
  private static final String COPY_COLUMNS =
      "Kind,Direction,Stream_Id,Source_Agent_Id,Destination_Agent_Id,Correlation_Id,Start_Timestamp,End_Timestamp";

  /** The columns of {@code java_ops.csv}, as {@code ops} has them. */
  private static final List<Column<Object>> OP_COLUMNS =
      Stream.of(
              "kind",
              "name",
              "correlation_id",
              "begin_ns",
              "end_ns",
              "bytes",
              "external_id",
              "scope_id",
              "path_exact",
              "native_worker",
              "capture_scope_id",
              "capture_path_exact",
              "context")
          .map(Schema.OPS::column)
          .toList();

  private static final List<Column<Object>> PATH_COLUMNS =
      Stream.of("scope_id", "caller", "path").map(Schema.PATHS::column).toList();

  private final Jvm jvm;
  private final CsvFile calls;
  private final CsvFile markers;
  private final CsvFile kernels;
  private final CsvFile copies;
  private final CsvFile ops;
  private final CsvStats callStats = new CsvStats();
  private final CsvStats markerStats = new CsvStats();
  private final CsvStats kernelStats = new CsvStats();
  private final CsvStats copyStats = new CsvStats();
  private final Map<String, Integer> kernelIds = new HashMap<>();
  private final Source source;
  private final ProcessRows processRows;
  private long dispatches;

  private CsvExport(
      Jvm jvm, CsvFile calls, CsvFile markers, CsvFile kernels, CsvFile copies, CsvFile ops) {
    this.jvm = jvm;
    source = Source.of(jvm);
    processRows = new ProcessRows(jvm.trace());
    this.calls = calls;
    this.markers = markers;
    this.kernels = kernels;
    this.copies = copies;
    this.ops = ops;
  }

  static Path write(Job job, Path folder) {
    try {
      Files.createDirectories(folder);
      for (Jvm jvm : job.jvms()) {
        // A host's name comes from the trace, and must not lead out of the folder.
        String prefix = Text.shorten(jvm.label().replaceAll("[^\\w.@#-]", "_"), 100) + "_";
        write(jvm, name -> folder.resolve(prefix + name + ".csv"));
      }
      try (CsvFile caveats = new CsvFile(folder.resolve("caveats.csv"), "Caveat")) {
        job.caveats().forEach(caveats::row);
      }
      return folder;
    } catch (IOException | UncheckedIOException e) {
      throw OutputFile.cannotWrite(folder, e);
    }
  }

  private static void write(Jvm jvm, Function<String, Path> file) throws IOException {
    try (CsvFile calls = new CsvFile(file.apply("hip_api_trace"), API_COLUMNS);
        CsvFile markers = new CsvFile(file.apply("marker_api_trace"), API_COLUMNS);
        CsvFile kernels = new CsvFile(file.apply("kernel_trace"), KERNEL_COLUMNS);
        CsvFile copies = new CsvFile(file.apply("memory_copy_trace"), COPY_COLUMNS);
        CsvFile ops = new CsvFile(file.apply("java_ops"), headings(OP_COLUMNS));
        CsvFile paths = new CsvFile(file.apply("java_paths"), headings(PATH_COLUMNS))) {
      CsvExport export = new CsvExport(jvm, calls, markers, kernels, copies, ops);
      jvm.readSelected(export::add);
      export.callStats.write(file.apply("hip_api_stats"));
      export.markerStats.write(file.apply("marker_api_stats"));
      export.kernelStats.write(file.apply("kernel_stats"));
      export.copyStats.write(file.apply("memory_copy_stats"));
      export.processRows.forEach(
          row -> {
            if (Schema.PATHS.holds(row)) {
              paths.row(export.cells(PATH_COLUMNS, row));
            }
          });
      AgentInfo.write(jvm.trace(), file.apply("agent_info"));
    }
  }

  private static String headings(List<Column<Object>> columns) {
    return columns.stream().map(column -> heading(column.name())).collect(joining(","));
  }

  /** As rocprofv3 would spell it. */
  private static String heading(String name) {
    return switch (name) {
      case "begin_ns" -> "Start_Timestamp";
      case "end_ns" -> "End_Timestamp";
      default ->
          Stream.of(name.split("_", -1))
              .map(word -> Character.toUpperCase(word.charAt(0)) + word.substring(1))
              .collect(joining("_"));
    };
  }

  private @Nullable Object[] cells(List<Column<Object>> columns, Object row) {
    @Nullable Object[] cells = new Object[columns.size()];
    for (int i = 0; i < cells.length; i++) {
      cells[i] = columns.get(i).flatValueOf(source, row);
    }
    return cells;
  }

  private void add(TraceRecord record) {
    if (record instanceof ApiCall call) {
      String domain =
          call.runtime().orElse("").equals("CUDA") ? "CUDA_DRIVER_API" : "HIP_RUNTIME_API";
      onThread(calls, domain, call.name(), call.correlationId(), call);
      callStats.add(call.name(), call);
    } else if (record instanceof TimedRange range) {
      marker(range.name(), range);
    } else if (record instanceof Mark mark) {
      marker(mark.name(), mark);
    } else if (record instanceof GpuOp op) {
      op(op);
    }
  }

  private void marker(String name, ThreadRecord record) {
    onThread(markers, "MARKER_CORE_API", name, null, record);
    markerStats.add(name, record);
  }

  private void onThread(
      CsvFile file, String domain, String name, @Nullable Long id, ThreadRecord record) {
    file.row(
        domain,
        name,
        jvm.trace().pid(),
        record.threadId(),
        id,
        source.beginNs(record),
        source.endNs(record));
  }

  private void op(GpuOp op) {
    processRows.notePathsOf(op);
    ops.row(cells(OP_COLUMNS, op));
    if (op.kind() == GpuOp.Kind.KERNEL) {
      kernel(op, KernelNames.of(op));
    } else if (op.kind() == GpuOp.Kind.COPY) {
      copy(op);
    }
  }

  private void kernel(GpuOp op, String name) {
    Optional<GpuOp.Dimensions> block = op.block();
    // rocprofv3 counts a grid in threads.
    Optional<GpuOp.Dimensions> grid =
        op.grid()
            .flatMap(
                g ->
                    block.map(
                        b -> new GpuOp.Dimensions(g.x() * b.x(), g.y() * b.y(), g.z() * b.z())));
    kernels.row(
        "KERNEL_DISPATCH",
        agent(op.device()),
        null,
        op.stream(),
        op.threadId(),
        ++dispatches,
        kernelIds.computeIfAbsent(name, unused -> kernelIds.size() + 1),
        name,
        op.correlationId(),
        source.beginNs(op),
        source.endNs(op),
        op.sharedBytes(),
        null,
        op.registers(),
        null,
        null,
        block.map(GpuOp.Dimensions::x),
        block.map(GpuOp.Dimensions::y),
        block.map(GpuOp.Dimensions::z),
        grid.map(GpuOp.Dimensions::x),
        grid.map(GpuOp.Dimensions::y),
        grid.map(GpuOp.Dimensions::z));
    kernelStats.add(name, op);
  }

  private void copy(GpuOp op) {
    String direction = op.direction().map(Direction::name).orElse("NONE");
    copies.row(
        "MEMORY_COPY",
        "MEMORY_COPY_" + direction,
        op.stream(),
        direction.startsWith("HOST") ? "Agent 0" : agent(op.fromDevice()),
        direction.endsWith("HOST") ? "Agent 0" : agent(op.toDevice()),
        op.correlationId(),
        source.beginNs(op),
        source.endNs(op));
    copyStats.add("MEMORY_COPY_" + direction, op);
  }

  /** Agent 0 is the host. */
  private static @Nullable String agent(OptionalInt device) {
    return device.isPresent() ? "Agent " + (device.getAsInt() + 1) : null;
  }
}
