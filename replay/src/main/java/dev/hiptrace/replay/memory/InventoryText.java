package dev.hiptrace.replay.memory;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.hiptrace.replay.job.Origin;
import dev.hiptrace.replay.job.Records;
import dev.hiptrace.replay.measure.Resources.Kind;
import dev.hiptrace.replay.text.Table;
import dev.hiptrace.replay.text.Table.Cell;
import dev.hiptrace.replay.text.Text;
import dev.hiptrace.replay.text.Units;
import java.io.PrintWriter;
import java.util.List;
import java.util.stream.Stream;

/** Prints one process's inventory. */
record InventoryText(Inventory inventory, int maxRows, int maxNameLength) {
  void print(PrintWriter out) {
    out.println(Text.printable(inventory.description()));
    Long timeNs = inventory.timeNs();
    if (timeNs == null) {
      out.println(inventory.when());
      inventory.notes().forEach(out::println);
      return;
    }
    out.println(Text.printable(inventory.when() + ", it held " + totals() + "."));
    Table.of(
            "Holders",
            "held, count, oldest, Kind, Device, Java line",
            inventory.holders(),
            maxRows,
            holder -> cells(holder, timeNs))
        .print(out, maxNameLength);
    Table.of(
            "Devices",
            "held then, peak, peak at, at the end, size, Device",
            inventory.devices(),
            Integer.MAX_VALUE,
            InventoryText::cells)
        .print(out, maxNameLength);
    if (!inventory.notes().isEmpty()) {
      out.println();
      inventory.notes().forEach(out::println);
    }
  }

  private String totals() {
    if (inventory.holders().isEmpty()) {
      return "nothing that the trace shows";
    }
    return Stream.of(Kind.values()).flatMap(this::total).collect(joining(", "));
  }

  private Stream<String> total(Kind kind) {
    List<Inventory.Holder> holders =
        inventory.holders().stream().filter(one -> one.kind() == kind).toList();
    long count = holders.stream().mapToLong(Inventory.Holder::count).sum();
    long bytes = holders.stream().mapToLong(Inventory.Holder::bytes).sum();
    String size = bytes == 0 ? "" : Units.bytes(bytes) + " in ";
    return count == 0 ? Stream.empty() : Stream.of(size + Units.count(count, Text.words(kind)));
  }

  private static List<Cell> cells(Inventory.Holder holder, long timeNs) {
    String marks =
        (holder.framework() == null ? "" : ", in a framework")
            + (holder.maybeReleased() == null ? "" : ", maybe released");
    return List.of(
        Cell.bytes(holder.bytes()),
        Cell.count(holder.count()),
        Cell.time(Math.max(0, timeNs - holder.firstCreatedNs())),
        Cell.whole(Text.words(holder.kind()) + marks),
        Cell.whole(Records.deviceName(requireNonNullElse(holder.device(), -1))),
        Cell.name(holder.caller() + (holder.nativeWorker() == null ? "" : " " + Origin.WORKER)));
  }

  private static List<Cell> cells(Inventory.Device device) {
    return List.of(
        bytes(device.bytes()),
        bytes(device.peakBytes()),
        Cell.time(device.peakNs()),
        bytes(device.endBytes()),
        Cell.bytes(requireNonNullElse(device.memoryBytes(), 0L)),
        Cell.name(
            Records.deviceName(requireNonNullElse(device.device(), -1))
                + (device.name() == null ? "" : ", " + device.name())));
  }

  /** Here zero is an answer. */
  private static Cell bytes(long bytes) {
    return new Cell(Units.bytes(bytes), bytes);
  }
}
