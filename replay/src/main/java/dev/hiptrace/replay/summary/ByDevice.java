package dev.hiptrace.replay.summary;

import com.carrotsearch.hppc.IntObjectHashMap;
import dev.hiptrace.replay.job.Filter;
import dev.hiptrace.replay.job.Gpus;
import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.job.Records;
import dev.hiptrace.replay.job.Selection;
import dev.hiptrace.replay.measure.BusyTime;
import dev.hiptrace.replay.measure.Resources;
import dev.hiptrace.trace.GpuOp;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Busy time and peak memory for each device of one JVM. */
final class ByDevice implements Resources.Listener {
  private static final class Device {
    final BusyTime time = new BusyTime();
    final SharedGpu.@Nullable Part part;
    long ops;
    long firstNs = Long.MAX_VALUE;
    long lastNs = Long.MIN_VALUE;
    long heldAtStartBytes;
    long peakBytes;

    Device(SharedGpu.@Nullable Part part) {
      this.part = part;
    }
  }

  private final Jvm jvm;
  private final Filter filter;
  private final Selection selection;
  private final ByGpu byGpu;
  private final IntObjectHashMap<Device> devices = new IntObjectHashMap<>();

  /** Null without a filter, since the devices' own times have all ops then. */
  private final @Nullable Map<Integer, BusyTime> unfiltered;

  ByDevice(Jvm jvm, ByGpu byGpu) {
    this.jvm = jvm;
    filter = jvm.filter();
    selection = jvm.selection();
    this.byGpu = byGpu;
    unfiltered = filter.isEmpty() ? null : new TreeMap<>();
  }

  /** Takes every op. One that runs across {@code --from} or {@code --to} is busy between them. */
  void add(GpuOp op) {
    int ordinal = op.device().orElse(-1);
    if (unfiltered != null) {
      unfiltered.computeIfAbsent(ordinal, unused -> new BusyTime()).add(op);
    }
    if (!Records.isWork(op) || !selection.overlaps(op)) {
      return;
    }
    Device device = device(ordinal);
    device.ops += op.beginNs() >= selection.fromNs() ? 1 : 0;
    if (Records.isTimed(op) && Records.occupiesGpu(op)) {
      addBusy(
          device,
          Math.max(op.beginNs(), selection.fromNs()),
          Math.min(Records.endNs(op), selection.toNs()));
    }
  }

  /** By ordinal. An op that a filter hides still leaves no gap. */
  Map<Integer, BusyTime> timesOfAllOps() {
    if (unfiltered != null) {
      return unfiltered;
    }
    Map<Integer, BusyTime> times = new TreeMap<>();
    IntStream.of(devices.keys().toArray()).forEach(at -> times.put(at, devices.get(at).time));
    return times;
  }

  private void addBusy(Device device, long beginNs, long endNs) {
    device.time.add(beginNs, endNs);
    device.firstNs = Math.min(device.firstNs, jvm.align(beginNs));
    device.lastNs = Math.max(device.lastNs, jvm.align(endNs));
    if (device.part != null) {
      device.part.busy(jvm.align(beginNs), jvm.align(endNs));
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
      if (device.part != null) {
        device.part.holds(jvm.align(timeNs), heldBytes);
      }
    }
  }

  private Device device(int ordinal) {
    Device device = devices.get(ordinal);
    if (device == null) {
      device = new Device(byGpu.partOf(jvm, ordinal));
      devices.put(ordinal, device);
    }
    return device;
  }

  /** Call once, after the JVM's records. */
  List<DeviceUse> finish() {
    return IntStream.of(devices.keys().toArray()).sorted().mapToObj(this::finish).toList();
  }

  private DeviceUse finish(int ordinal) {
    Device device = devices.get(ordinal);
    if (device.part != null) {
      device.part.finish(jvm.align(jvm.trace().endNs()));
    }
    return new DeviceUse(
        new Gpus.View(jvm, ordinal),
        device.ops,
        device.firstNs,
        device.lastNs,
        device.time.busyNs(),
        filter.keepsWholeDevices() ? device.time.idleNs(jvm) : null,
        Math.max(device.peakBytes, device.heldAtStartBytes));
  }
}
