package dev.hiptrace.replay.measure;

import com.carrotsearch.hppc.IntObjectHashMap;
import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.job.ProcessFacts;
import dev.hiptrace.trace.GpuOp;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How much of their devices one JVM's launches can use, by their shapes alone. */
public final class Occupancy {
  /**
   * One launch on its device. A unit is an SM or a compute unit.
   *
   * @param blocks the grid's size
   * @param blockThreads a block's size, rounded up to whole warps
   * @param blocksPerUnit how many blocks fit on a unit at once, or zero if that is not known
   * @param threadsPerUnit how many threads a unit holds, or zero if that is not known
   */
  public record Fit(
      long blocks, long blockThreads, long units, long blocksPerUnit, long threadsPerUnit) {
    /** The share of a unit's threads that the kernel can hold, however large its grid is. */
    public @Nullable Double theoretical() {
      return blocksPerUnit == 0 || threadsPerUnit == 0
          ? null
          : Math.min(1, (double) blocksPerUnit * (double) blockThreads / (double) threadsPerUnit);
    }

    /** The share of the device's units that get a block. */
    public double unitShare() {
      return Math.min(1, (double) blocks / (double) units);
    }

    /** The grid's share of the blocks that the device could run at once. */
    public @Nullable Double gridFill() {
      return blocksPerUnit == 0
          ? null
          : Math.min(1, (double) blocks / (double) units / (double) blocksPerUnit);
    }
  }

  private record Device(long units, long warpSize, long threadsPerUnit) {}

  private final Jvm jvm;
  private final IntObjectHashMap<Device> devices = new IntObjectHashMap<>();

  public Occupancy(Jvm jvm) {
    this.jvm = jvm;
  }

  /** Empty if the trace lacks the launch's shape or the number of the device's units. */
  public Optional<Fit> of(GpuOp op) {
    Device device = device(op.device().orElse(-1));
    long blocks = op.grid().map(Occupancy::size).orElse(0L);
    long threads = op.block().map(Occupancy::size).orElse(0L);
    if (device.units == 0 || blocks == 0 || threads == 0) {
      return Optional.empty();
    }
    long warps = (threads - 1) / device.warpSize + 1;
    long blocksPerUnit = Math.max(0, op.blocksPerUnit().orElse(0));
    return Optional.of(
        new Fit(
            blocks, warps * device.warpSize, device.units, blocksPerUnit, device.threadsPerUnit));
  }

  /** The product of three 32-bit sizes can overflow; a double's cast to long saturates. */
  private static long size(GpuOp.Dimensions size) {
    return (long) Math.max(0, (double) size.x() * (double) size.y() * (double) size.z());
  }

  private Device device(int ordinal) {
    Device device = devices.get(ordinal);
    if (device == null) {
      device =
          new Device(
              number(ordinal, "computeUnits"),
              Math.max(1, number(ordinal, "warpSize")),
              number(ordinal, "threadsPerUnit"));
      devices.put(ordinal, device);
    }
    return device;
  }

  /** Zero if the trace does not have it. */
  private long number(int ordinal, String key) {
    return ProcessFacts.deviceProperty(jvm, ordinal, key)
        .filter(text -> text.matches("\\d{1,18}"))
        .map(Long::parseLong)
        .orElse(0L);
  }
}
