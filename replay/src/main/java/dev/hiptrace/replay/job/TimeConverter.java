package dev.hiptrace.replay.job;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a time on the command line, such as {@code 1.5s}, as nanoseconds. */
public final class TimeConverter implements ITypeConverter<Long> {
  private static final Pattern FORM = Pattern.compile("(\\d+\\.?\\d*|\\.\\d+)\\s*(\\p{L}*)");

  /** Over thirty years, and small enough to be moved to a trace's clock. */
  private static final long MAX_NS = 1L << 60;

  @Override
  public Long convert(String text) {
    Matcher time = FORM.matcher(text.strip().toLowerCase(Locale.ROOT));
    if (!time.matches()) {
      throw invalid(text);
    }
    double amount = Double.parseDouble(time.group(1));
    double unitNs =
        switch (time.group(2)) {
          case "ns" -> 1;
          case "us", "µs", "μs" -> 1e3;
          case "ms" -> 1e6;
          case "s", "sec" -> 1e9;
          case "m", "min" -> 60e9;
          case "h" -> 3600e9;
          default -> {
            if (amount != 0) {
              throw invalid(text);
            }
            yield 0;
          }
        };
    return Math.min(MAX_NS, Math.round(amount * unitNs));
  }

  private static TypeConversionException invalid(String text) {
    return new TypeConversionException(
        "'" + text + "' is not a time; give a number and ns, us, ms, s, min or h, as in 1.5s");
  }
}
