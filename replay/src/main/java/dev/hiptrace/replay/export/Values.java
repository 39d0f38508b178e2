package dev.hiptrace.replay.export;

import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.job.Origin;
import dev.hiptrace.replay.job.Records;
import dev.hiptrace.replay.text.Text;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.ThreadRecord;
import dev.hiptrace.trace.TimedRecord;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Turns a record's optional values into what tables hold. */
final class Values {
  private Values() {}

  /** Null unless the agent tried to tie the record's thread to a Java thread. */
  static @Nullable String nativeWorker(ThreadRecord record) {
    Origin.Link link = Origin.Link.of(record);
    return link == Origin.Link.OWN_THREAD ? null : Text.lowerCamel(link);
  }

  static Optional<Boolean> capturePathExact(GpuOp op) {
    return op.capturePath().map(unused -> op.capturePathExact());
  }

  static @Nullable Object orNull(@Nullable Object value) {
    if (value instanceof OptionalLong number) {
      return number.isPresent() ? number.getAsLong() : null;
    }
    if (value instanceof OptionalInt number) {
      return number.isPresent() ? number.getAsInt() : null;
    }
    if (value instanceof Optional<?> optional) {
      return orNull(optional.orElse(null));
    }
    return value instanceof Enum<?> constant ? Text.lowerCamel(constant) : value;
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
