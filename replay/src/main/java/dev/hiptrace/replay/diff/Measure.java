package dev.hiptrace.replay.diff;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.hiptrace.replay.job.Need;
import dev.hiptrace.replay.text.Text;
import dev.hiptrace.replay.text.Units;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** One figure for a whole run, which {@code --on} can name. */
enum Measure {
  GPU("GPU time"),
  WALL("wall time"),
  IDLE("idle time"),
  LAUNCHES("launches"),
  MEMORY("peak memory");

  static final class Converter implements ITypeConverter<Measure> {
    @Override
    public Measure convert(String text) {
      return Stream.of(values())
          .filter(measure -> measure.id().equals(text.strip().toLowerCase(Locale.ROOT)))
          .findFirst()
          .orElseThrow(
              () ->
                  new TypeConversionException(
                      "'" + text + "' is not gpu, wall, idle, launches or memory"));
    }
  }

  private final String words;

  Measure(String words) {
    this.words = words;
  }

  @JsonValue
  String id() {
    return Text.lowerCamel(this);
  }

  String words() {
    return words;
  }

  List<Need> needs() {
    return switch (this) {
      case GPU -> List.of(Need.OPS, Need.USUAL_TIMES);
      case WALL -> List.of(Need.USUAL_TIMES);
      case IDLE -> List.of(Need.OPS, Need.IDLE_TIME, Need.USUAL_TIMES);
      case LAUNCHES -> List.of(Need.CALLS);
      case MEMORY -> List.of(Need.CALLS, Need.LIFETIMES, Need.START);
    };
  }

  String format(long amount) {
    return switch (this) {
      case GPU, WALL, IDLE -> Units.time(amount);
      case LAUNCHES -> Units.count(amount);
      case MEMORY -> Units.bytes(amount);
    };
  }
}
