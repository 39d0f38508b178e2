package dev.hiptrace.trace;

import dev.hiptrace.trace.encoding.Field;
import java.util.Optional;

/** How often one kernel launch was sampled at one instruction, stalled for one reason. */
public final class PcSample extends ThreadRecord {
  PcSample(long[] fields, Definitions definitions) {
    super(fields, definitions);
  }

  /** The kernel's name as the runtime spells it. */
  public Optional<String> kernel() {
    return text(Field.NAME);
  }

  /** The instruction's offset from the start of the kernel. */
  public long offsetBytes() {
    return fields[Field.SAMPLE_OFFSET];
  }

  /** The vendor's name for why the instruction was waiting. */
  public Optional<String> stallReason() {
    return text(Field.SAMPLE_STALL_REASON);
  }

  /** The number of samples. */
  public long count() {
    return fields[Field.SAMPLE_COUNT];
  }
}
