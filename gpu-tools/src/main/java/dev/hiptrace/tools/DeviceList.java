package dev.hiptrace.tools;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.hiptrace.gpu.Gpu;
import java.io.PrintWriter;
import java.util.List;

/** The devices, each with the memory that is free on it. */
record DeviceList(String runtime, boolean simulated, List<Entry> devices) implements Report {
  record Entry(@JsonUnwrapped Device device, long allocatableBytes) {}

  static DeviceList of(Gpu gpu) {
    List<Entry> entries =
        Device.list(gpu).stream()
            .map(device -> new Entry(device, device.allocatableBytes(gpu)))
            .toList();
    return new DeviceList(gpu.runtime(), gpu.simulated(), entries);
  }

  @Override
  public void print(PrintWriter out) {
    Report.printHeading(out, runtime, simulated);
    Table table = new Table("index", "type", "name", "PCI address", "allocatable MB");
    for (Entry entry : devices) {
      Device device = entry.device();
      String address = requireNonNullElse(device.pciAddress(), Table.NONE);
      table.add(
          device.index(), device.type(), device.name(), address, entry.allocatableBytes() >> 20);
    }
    table.print(out, "Devices");
  }
}
