package dev.hiptrace.trace;

import dev.hiptrace.trace.encoding.Field;
import java.util.OptionalInt;

/** How busy the parts of a device were in one interval, with the work of all its processes. */
public final class CounterSample extends TimedRecord {
  /** A part of a GPU that can limit a kernel. */
  public enum Unit {
    /** Compute units that had any work. */
    SMS,
    /** Places for warps that were taken. */
    WARPS,
    /** Instructions issued. */
    ISSUE,
    TENSOR,
    DRAM_READ,
    DRAM_WRITE
  }

  private static final double PEAK = 10_000;

  CounterSample(long[] fields, Definitions definitions) {
    super(fields, definitions);
  }

  /** The ordinal that the application uses. */
  public OptionalInt device() {
    return deviceField();
  }

  /** From 0 to 1 of the unit's peak. Reads and writes of DRAM share one peak. */
  public double share(Unit unit) {
    return Math.max(0, Math.min(fields[Field.COUNTER_SHARES + unit.ordinal()] / PEAK, 1));
  }

  /** What the device read over PCIe. */
  public long pcieReadBytes() {
    return fields[Field.COUNTER_PCIE_READ_BYTES];
  }

  /** What the device wrote over PCIe. */
  public long pcieWriteBytes() {
    return fields[Field.COUNTER_PCIE_WRITE_BYTES];
  }
}
