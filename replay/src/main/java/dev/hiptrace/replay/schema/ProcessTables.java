package dev.hiptrace.replay.schema;

import static dev.hiptrace.replay.schema.Column.column;
import static dev.hiptrace.replay.schema.Column.inSource;
import static dev.hiptrace.replay.schema.SharedColumns.PROCESS;
import static dev.hiptrace.replay.schema.Type.BOOLEAN;
import static dev.hiptrace.replay.schema.Type.INTEGER;
import static dev.hiptrace.replay.schema.Type.TEXT;

import dev.hiptrace.trace.JavaPath;
import dev.hiptrace.trace.Trace;
import java.util.Map;

/** The tables that say what the records are about. Their rows are known after a whole pass. */
final class ProcessTables {
  record Device(Map<String, String> properties) {}

  record Scope(long id, JavaPath path) {}

  static final Table PROCESSES =
      Table.of(Trace.class)
          .with(PROCESS)
          .with(column("pid", INTEGER, Trace::pid))
          .with(column("host", TEXT, (Trace row) -> row.process().getOrDefault("host", "unknown")))
          .with(column("state", TEXT, Trace::state))
          .with(column("simulated", BOOLEAN, Trace::simulated))
          .with(inSource("begin_ns", INTEGER, (Source in, Trace row) -> in.align(row.startNs())))
          .with(inSource("end_ns", INTEGER, (Source in, Trace row) -> in.align(row.endNs())))
          .with(
              inSource(
                  "epoch_offset_ns",
                  INTEGER,
                  (Source in, Trace row) -> row.toEpochNs(0) - in.align(0)))
          .named("processes", "process");

  static final Table DEVICES =
      Table.of(Device.class)
          .with(PROCESS)
          .with(number("device", "ordinal"))
          .with(text("runtime", "runtime"))
          .with(text("name", "name"))
          .with(number("memory_bytes", "memoryBytes"))
          .with(text("architecture", "architecture"))
          .with(text("pci_address", "pciAddress"))
          .with(number("compute_units", "computeUnits"))
          .with(number("warp_size", "warpSize"))
          .with(number("threads_per_unit", "threadsPerUnit"))
          .with(number("dram_bytes_per_second", "dramBytesPerSecond"))
          .named("devices", "device");

  static final Table PATHS =
      Table.of(Scope.class)
          .with(PROCESS)
          .with(column("scope_id", INTEGER, Scope::id))
          .with(inSource("caller", TEXT, (Source in, Scope row) -> in.attribution.caller(row.path)))
          .with(column("path", TEXT, (Scope row) -> row.path.toString()))
          .with(inSource("innermost", TEXT, (Source in, Scope row) -> in.innermost(row.path)))
          .named("paths", "path");

  static final Table CAVEATS =
      Table.of(String.class)
          .with(column("text", TEXT, (String row) -> row))
          .named("caveats", "caveat");

  private ProcessTables() {}

  private static Column<Device> text(String name, String key) {
    return column(name, TEXT, (Device device) -> device.properties.get(key)).asField(key);
  }

  private static Column<Device> number(String name, String key) {
    return column(
            name,
            INTEGER,
            (Device device) -> {
              String text = device.properties.getOrDefault(key, "");
              return text.matches("-?\\d{1,18}") ? Long.valueOf(text) : null;
            })
        .asField(key);
  }
}
