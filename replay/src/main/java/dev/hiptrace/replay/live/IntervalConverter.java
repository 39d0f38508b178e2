package dev.hiptrace.replay.live;

import dev.hiptrace.replay.job.TimeConverter;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads the time between two updates, as nanoseconds. */
final class IntervalConverter implements ITypeConverter<Long> {
  private static final long MIN_NS = 100_000_000;
  private static final long MAX_NS = 3600_000_000_000L;

  @Override
  public Long convert(String text) {
    long ns = new TimeConverter().convert(text);
    if (ns < MIN_NS || ns > MAX_NS) {
      throw new TypeConversionException("'" + text + "' is not between 100ms and 1h");
    }
    return ns;
  }
}
