package dev.hiptrace.trace;

import dev.hiptrace.trace.encoding.Field;
import java.util.List;
import java.util.OptionalInt;

/** Pages of managed memory that the driver moved, or the faults that asked for them. */
public final class Migration extends TimedRecord {
  /** What happened. */
  public enum Kind {
    TO_DEVICE,
    TO_HOST,
    BETWEEN_DEVICES,
    /** Kernels touched pages that were elsewhere, and waited for this long. */
    DEVICE_FAULTS,
    /** The host touched a page that was elsewhere. This has no duration. */
    HOST_FAULT
  }

  static final List<Kind> KINDS = List.of(Kind.values());

  Migration(long[] fields, Definitions definitions) {
    super(fields, definitions);
  }

  /** What happened. */
  public Kind kind() {
    return KINDS.get((int) fields[Field.MIGRATION_KIND]);
  }

  /** The device that faulted, or that the pages went to, or else came from. */
  public OptionalInt device() {
    return deviceField();
  }

  /** Zero for faults. */
  public long bytes() {
    return fields[Field.MIGRATION_BYTES];
  }

  /** Zero for a move. */
  public long faults() {
    return fields[Field.MIGRATION_FAULTS];
  }
}
