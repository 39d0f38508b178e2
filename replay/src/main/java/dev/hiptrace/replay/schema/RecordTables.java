package dev.hiptrace.replay.schema;

import static dev.hiptrace.replay.schema.Column.column;
import static dev.hiptrace.replay.schema.Column.inSource;
import static dev.hiptrace.replay.schema.SharedColumns.BEGIN;
import static dev.hiptrace.replay.schema.SharedColumns.END;
import static dev.hiptrace.replay.schema.SharedColumns.EXTERNAL_ID;
import static dev.hiptrace.replay.schema.SharedColumns.NATIVE_WORKER;
import static dev.hiptrace.replay.schema.SharedColumns.PATH;
import static dev.hiptrace.replay.schema.SharedColumns.PATH_EXACT;
import static dev.hiptrace.replay.schema.SharedColumns.PROCESS;
import static dev.hiptrace.replay.schema.SharedColumns.RANGES;
import static dev.hiptrace.replay.schema.SharedColumns.SCOPE_ID;
import static dev.hiptrace.replay.schema.SharedColumns.THREAD;
import static dev.hiptrace.replay.schema.SharedColumns.TIME;
import static dev.hiptrace.replay.schema.SharedColumns.WHO;
import static dev.hiptrace.replay.schema.SharedColumns.fieldIfTrue;
import static dev.hiptrace.replay.schema.Type.ARGUMENTS;
import static dev.hiptrace.replay.schema.Type.BOOLEAN;
import static dev.hiptrace.replay.schema.Type.HANDLE;
import static dev.hiptrace.replay.schema.Type.INTEGER;
import static dev.hiptrace.replay.schema.Type.INTEGERS;
import static dev.hiptrace.replay.schema.Type.REAL;
import static dev.hiptrace.replay.schema.Type.TEXT;
import static dev.hiptrace.replay.schema.Type.TEXTS;

import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.ContextSpan;
import dev.hiptrace.trace.CounterSample;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.HostSample;
import dev.hiptrace.trace.JvmPause;
import dev.hiptrace.trace.Lost;
import dev.hiptrace.trace.Mark;
import dev.hiptrace.trace.Migration;
import dev.hiptrace.trace.PcSample;
import dev.hiptrace.trace.TimedRange;
import dev.hiptrace.trace.UnfinishedCall;
import dev.hiptrace.trace.Window;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The tables that have a row for each record. A released column keeps its name and its place. */
final class RecordTables {
  static final Table CALLS =
      Table.of(ApiCall.class)
          .with(PROCESS)
          .with(column("name", TEXT, ApiCall::name))
          .with(WHO)
          .with(List.of(BEGIN, END, EXTERNAL_ID, SCOPE_ID, PATH_EXACT, RANGES))
          .with(column("correlation_id", INTEGER, ApiCall::correlationId))
          .with(column("result", INTEGER, ApiCall::result))
          .with(column("device", INTEGER, ApiCall::device))
          .with(column("args", ARGUMENTS, ApiCall::arguments))
          .with(NATIVE_WORKER)
          .with(column("faulted", BOOLEAN, ApiCall::faulted).onlyInTables())
          .with(fieldIfTrue("faulted", ApiCall::faulted))
          .with(column("kernel", TEXT, ApiCall::kernel).onlyInObjects())
          .with(THREAD)
          .with(PATH)
          .with(column("walked", BOOLEAN, ApiCall::walked).onlyInObjects())
          .named("calls", "api");

  static final Table OPS =
      Table.of(GpuOp.class)
          .with(PROCESS)
          .with(inSource("name", TEXT, Source::nameOf).onlyInTables())
          .with(column("name", TEXT, GpuOp::name).onlyInObjects())
          .with(WHO)
          .with(List.of(BEGIN, END, EXTERNAL_ID, SCOPE_ID, PATH_EXACT, RANGES))
          .with(column("correlation_id", INTEGER, GpuOp::correlationId))
          .with(column("kind", TEXT, GpuOp::kind))
          .with(column("device", INTEGER, GpuOp::device))
          .with(column("stream", HANDLE, GpuOp::stream))
          .with(column("bytes", INTEGER, GpuOp::bytes))
          .with(column("direction", TEXT, GpuOp::direction))
          .with(NATIVE_WORKER)
          .with(column("capture_scope_id", INTEGER, GpuOp::captureScopeId).onlyInTables())
          .with(
              column(
                  "capture_path_exact",
                  BOOLEAN,
                  (GpuOp op) -> op.capturePath().isPresent() ? op.capturePathExact() : null))
          .with(column("from_device", INTEGER, GpuOp::fromDevice))
          .with(column("to_device", INTEGER, GpuOp::toDevice))
          .with(
              column("duration_known", BOOLEAN, (GpuOp op) -> op.hasDuration() ? null : false)
                  .onlyInObjects())
          .with(dimensions("grid", GpuOp::grid))
          .with(dimensions("block", GpuOp::block))
          .with(column("registers", INTEGER, GpuOp::registers))
          .with(column("shared_bytes", INTEGER, GpuOp::sharedBytes))
          .with(column("blocks_per_unit", INTEGER, GpuOp::blocksPerUnit))
          .with(THREAD)
          .with(PATH)
          .with(
              inSource(
                      "capture_path",
                      TEXTS,
                      (Source source, GpuOp op) -> op.capturePath().map(source::frames))
                  .onlyInObjects())
          .named("ops", "op");

  static final Table APPLICATION_RANGES =
      Table.of(TimedRange.class)
          .with(PROCESS)
          .with(column("name", TEXT, TimedRange::name))
          .with(WHO)
          .with(List.of(BEGIN, END, EXTERNAL_ID))
          .with(column("range_group", TEXT, TimedRange::group).asField("group"))
          .with(column("automatic", BOOLEAN, TimedRange::automatic))
          .with(THREAD)
          .named("ranges", "range");

  static final Table MARKS =
      Table.of(Mark.class)
          .with(PROCESS)
          .with(column("name", TEXT, Mark::name))
          .with(WHO)
          .with(TIME)
          .with(THREAD)
          .named("marks", "mark");

  static final Table CONTEXTS =
      Table.of(ContextSpan.class)
          .with(PROCESS)
          .with(WHO)
          .with(List.of(BEGIN, END))
          .with(column("handed_over", BOOLEAN, ContextSpan::handedOver))
          .with(THREAD)
          .named("contexts", "contextSpan");

  static final Table SAMPLES =
      Table.of(HostSample.class)
          .with(PROCESS)
          .with(WHO)
          .with(TIME)
          .with(column("weight_ns", INTEGER, HostSample::weightNs))
          .with(column("state", TEXT, HostSample::state))
          .with(column("feeds_gpu", BOOLEAN, HostSample::feedsGpu))
          .with(column("blocker", TEXT, HostSample::blocker))
          .with(THREAD)
          .with(PATH)
          .named("samples", "sample");

  static final Table COUNTERS =
      Table.of(CounterSample.class)
          .with(PROCESS)
          .with(column("device", INTEGER, CounterSample::device))
          .with(List.of(BEGIN, END))
          .with(Stream.of(CounterSample.Unit.values()).map(RecordTables::share).toList())
          .with(column("pcie_read_bytes", INTEGER, CounterSample::pcieReadBytes))
          .with(column("pcie_write_bytes", INTEGER, CounterSample::pcieWriteBytes))
          .named("counters", "counter");

  static final Table MIGRATIONS =
      Table.of(Migration.class)
          .with(PROCESS)
          .with(column("kind", TEXT, Migration::kind))
          .with(column("device", INTEGER, Migration::device))
          .with(List.of(BEGIN, END))
          .with(column("bytes", INTEGER, Migration::bytes))
          .with(column("faults", INTEGER, Migration::faults))
          .named("migrations", "migration");

  static final Table UNFINISHED_CALLS =
      Table.of(UnfinishedCall.class)
          .with(PROCESS)
          .with(column("name", TEXT, UnfinishedCall::name))
          .with(WHO)
          .with(List.of(BEGIN, SCOPE_ID))
          .with(THREAD)
          .with(PATH)
          .named("unfinished_calls", "unfinishedCall");

  static final Table PC_SAMPLES =
      Table.of(PcSample.class)
          .with(PROCESS)
          .with(
              inSource("kernel", TEXT, (Source in, PcSample row) -> row.kernel().map(in::demangle))
                  .onlyInTables())
          .with(column("kernel", TEXT, PcSample::kernel).onlyInObjects())
          .with(column("offset_bytes", INTEGER, PcSample::offsetBytes))
          .with(column("stall_reason", TEXT, PcSample::stallReason))
          .with(column("count", INTEGER, PcSample::count))
          .with(SCOPE_ID)
          .with(THREAD)
          .with(PATH)
          .named("pc_samples", "pcSample");

  static final Table JVM_PAUSES =
      Table.of(JvmPause.class)
          .with(PROCESS)
          .with(column("cause", TEXT, JvmPause::cause))
          .with(column("detail", TEXT, JvmPause::detail))
          .with(column("thread_id", INTEGER, JvmPause::threadId))
          .with(List.of(BEGIN, END))
          .named("jvm_pauses", "jvmPause");

  static final Table WINDOWS =
      Table.of(Window.class).with(PROCESS).with(List.of(BEGIN, END)).named("windows", "window");

  static final Table LOST =
      Table.of(Lost.class)
          .with(PROCESS)
          .with(column("cause", TEXT, Lost::cause))
          .with(column("count", INTEGER, Lost::count))
          .named("lost", "lost");

  private RecordTables() {}

  /** A column for each axis in a table, and one array in an object. */
  private static List<Column<GpuOp>> dimensions(
      String name, Function<GpuOp, Optional<GpuOp.Dimensions>> size) {
    return List.of(
        column(name + "_x", INTEGER, (GpuOp op) -> size.apply(op).map(GpuOp.Dimensions::x))
            .onlyInTables(),
        column(name + "_y", INTEGER, (GpuOp op) -> size.apply(op).map(GpuOp.Dimensions::y))
            .onlyInTables(),
        column(name + "_z", INTEGER, (GpuOp op) -> size.apply(op).map(GpuOp.Dimensions::z))
            .onlyInTables(),
        column(name, INTEGERS, (GpuOp op) -> size.apply(op).map(d -> List.of(d.x(), d.y(), d.z())))
            .onlyInObjects());
  }

  private static Column<CounterSample> share(CounterSample.Unit unit) {
    return column(unit.name().toLowerCase(Locale.ROOT) + "_share", REAL, row -> row.share(unit));
  }
}
