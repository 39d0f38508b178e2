package dev.hiptrace.replay.memory;

import dev.hiptrace.replay.job.TimeConverter;
import java.util.Locale;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/**
 * The value of {@code --at}.
 *
 * @param sinceStartNs only for {@link Kind#TIME}
 */
record Moment(Kind kind, long sinceStartNs) {
  enum Kind {
    PEAK,
    END,
    FAILURE,
    TIME
  }

  static final Moment PEAK = new Moment(Kind.PEAK, 0);

  static final class Converter implements ITypeConverter<Moment> {
    @Override
    public Moment convert(String text) {
      return switch (text.strip().toLowerCase(Locale.ROOT)) {
        case "peak" -> PEAK;
        case "end", "exit", "now" -> new Moment(Kind.END, 0);
        case "failure" -> new Moment(Kind.FAILURE, 0);
        default -> time(text);
      };
    }

    private static Moment time(String text) {
      try {
        return new Moment(Kind.TIME, new TimeConverter().convert(text));
      } catch (TypeConversionException notATime) {
        throw new TypeConversionException(
            "'" + text + "' is not peak, end, failure, or a time with its unit, such as 1.5s");
      }
    }
  }
}
