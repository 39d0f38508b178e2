package dev.hiptrace.replay.summary;

import com.carrotsearch.hppc.IntObjectHashMap;
import dev.hiptrace.replay.job.Filter;
import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.job.ProcessFacts;
import dev.hiptrace.replay.measure.BusyTime;
import dev.hiptrace.replay.measure.Resources;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.ThreadRecord;
import java.util.List;
import java.util.stream.IntStream;

/** Busy time and peak memory for each device of one JVM. */
final class ByDevice implements Resources.Listener {
  private static final class Device {
    final BusyTime time = new BusyTime();
    long ops;
    long heldAtStartBytes;
    long peakBytes;
  }

  private final Jvm jvm;
  private final Filter filter;
  private final IntObjectHashMap<Device> devices = new IntObjectHashMap<>();

  ByDevice(Jvm jvm, Filter filter) {
    this.jvm = jvm;
    this.filter = filter;
  }

  void add(ThreadRecord work) {
    if (work instanceof GpuOp op) {
      Device device = device(op.device().orElse(-1));
      device.ops++;
      device.time.add(op);
    }
  }

  @Override
  public void heldBytesChanged(int ordinal, long timeNs, long heldBytes) {
    if (filter.includesDevice(ordinal) && jvm.sinceStart(timeNs) < filter.toNs()) {
      Device device = device(ordinal);
      if (jvm.sinceStart(timeNs) < filter.fromNs()) {
        device.heldAtStartBytes = heldBytes;
      } else {
        device.peakBytes = Math.max(device.peakBytes, heldBytes);
      }
    }
  }

  private Device device(int ordinal) {
    Device device = devices.get(ordinal);
    if (device == null) {
      device = new Device();
      devices.put(ordinal, device);
    }
    return device;
  }

  List<Summary.Device> rows() {
    return IntStream.of(devices.keys().toArray()).sorted().mapToObj(this::row).toList();
  }

  private Summary.Device row(int ordinal) {
    Device device = devices.get(ordinal);
    return new Summary.Device(
        jvm.label(),
        ordinal < 0 ? null : ordinal,
        ProcessFacts.deviceProperty(jvm, ordinal, "name").orElse(null),
        ProcessFacts.deviceProperty(jvm, ordinal, "architecture").orElse(null),
        device.ops,
        device.time.busyNs(),
        filter.keepsWholeDevices() ? device.time.idleNs(jvm) : null,
        Math.max(device.peakBytes, device.heldAtStartBytes));
  }
}
