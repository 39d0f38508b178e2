package dev.hiptrace.replay.export;

import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.job.Records;
import dev.hiptrace.replay.text.Text;
import dev.hiptrace.trace.TimedRecord;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Turns a record's optional values into what tables hold. */
final class Values {
  private Values() {}

  static @Nullable Object orNull(@Nullable Object value) {
    return switch (value) {
      case null -> null;
      case OptionalLong number -> number.isPresent() ? number.getAsLong() : null;
      case OptionalInt number -> number.isPresent() ? number.getAsInt() : null;
      case Optional<?> optional -> orNull(optional.orElse(null));
      case Enum<?> constant -> Text.lowerCamel(constant);
      default -> value;
    };
  }

  /** The record's begin on the job's clock. */
  static OptionalLong beginNs(Jvm jvm, TimedRecord record) {
    return Records.isTimed(record)
        ? OptionalLong.of(jvm.align(record.beginNs()))
        : OptionalLong.empty();
  }

  static OptionalLong endNs(Jvm jvm, TimedRecord record) {
    return Records.isTimed(record)
        ? OptionalLong.of(jvm.align(Records.endNs(record)))
        : OptionalLong.empty();
  }
}
