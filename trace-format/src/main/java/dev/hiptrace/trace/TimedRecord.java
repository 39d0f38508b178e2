package dev.hiptrace.trace;

import dev.hiptrace.trace.encoding.Field;
import dev.hiptrace.trace.encoding.Flag;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;

/** A record with a place in time. */
public abstract sealed class TimedRecord implements TraceRecord
    permits ThreadRecord, JvmPause, Window, CounterSample, Migration {
  /** More can only be damage, and analyses keep a table for each device. */
  private static final int MAX_DEVICES = 1024;

  final long[] fields;
  final Definitions definitions;

  /** It is not among the fields: a chunk states it once for a run of records. */
  Map<String, String> context = Map.of();

  TimedRecord(long[] fields, Definitions definitions) {
    this.fields = fields;
    this.definitions = definitions;
  }

  /** When it began. */
  public final long beginNs() {
    return fields[Field.BEGIN_NS];
  }

  /** When it ended; the same as {@link #beginNs} for a point in time. */
  public final long endNs() {
    return beginNs() + fields[Field.DURATION_NS];
  }

  final boolean has(Flag flag) {
    return (fields[Field.FLAGS] & flag.bit()) != 0;
  }

  final Optional<String> text(int field) {
    return Optional.ofNullable(definitions.text(fields[field]));
  }

  final OptionalInt deviceField() {
    long device = fields[Field.DEVICE];
    return device > 0 && device <= MAX_DEVICES
        ? OptionalInt.of((int) device - 1)
        : OptionalInt.empty();
  }

  static OptionalLong when(boolean known, long value) {
    return known ? OptionalLong.of(value) : OptionalLong.empty();
  }
}
