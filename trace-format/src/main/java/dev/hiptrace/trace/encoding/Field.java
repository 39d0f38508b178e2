package dev.hiptrace.trace.encoding;

/**
 * Positions in a record, which is a vector of 64-bit numbers. Names, paths and ranges are ids of
 * definitions, with zero for none.
 */
public final class Field {
  public static final int BEGIN_NS = 0;
  public static final int DURATION_NS = 1;
  public static final int CORRELATION_ID = 2;
  public static final int PATH = 3;
  public static final int FLAGS = 4;
  public static final int NAME = 5;
  public static final int THREAD_ID = 6;
  public static final int THREAD_NAME = 7;
  public static final int EXTERNAL_ID = 8;
  public static final int RANGES = 9;

  /** The ordinal plus one. */
  public static final int DEVICE = 10;

  /** The ordinal plus one. */
  public static final int DIRECTION = 11;

  public static final int CALL_RESULT = 12;
  public static final int CALL_ARGUMENTS = 13;

  public static final int OP_KIND = 12;

  /** From the call's begin to the op's. */
  public static final int OP_DELAY_NS = 13;

  public static final int OP_SIGNATURE = 14;
  public static final int OP_STREAM = 15;
  public static final int OP_BYTES = 16;

  /** Three fields: x, y, z. */
  public static final int OP_GRID = 17;

  /** Three fields: x, y, z. */
  public static final int OP_BLOCK = 20;

  public static final int OP_SHARED_BYTES = 23;
  public static final int OP_REGISTERS = 24;

  /** The ordinals, plus one, of the devices whose memory a copy reads and writes. */
  public static final int OP_FROM_DEVICE = 25;

  public static final int OP_TO_DEVICE = 26;

  /** The path of the call that put the op into its graph. */
  public static final int OP_CAPTURE_PATH = 27;

  public static final int OP_BLOCKS_PER_UNIT = 28;

  public static final int RANGE_GROUP = 12;

  public static final int PAUSE_CAUSE = 12;

  public static final int SAMPLE_OFFSET = 12;
  public static final int SAMPLE_STALL_REASON = 13;
  public static final int SAMPLE_COUNT = 14;

  public static final int HOST_STATE = 12;
  public static final int HOST_WEIGHT_NS = 13;

  public static final int EVENT_KIND = 12;

  /** Six fields, one for each {@code CounterSample.Unit}, in ten-thousandths of its peak. */
  public static final int COUNTER_SHARES = 13;

  public static final int COUNTER_PCIE_READ_BYTES = 19;
  public static final int COUNTER_PCIE_WRITE_BYTES = 20;

  public static final int MIGRATION_KIND = 21;
  public static final int MIGRATION_BYTES = 22;
  public static final int MIGRATION_FAULTS = 23;

  private Field() {}
}
