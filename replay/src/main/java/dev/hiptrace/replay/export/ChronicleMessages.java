package dev.hiptrace.replay.export;

import static java.util.Objects.requireNonNull;

import dev.hiptrace.replay.print.ObjectWriter;
import dev.hiptrace.replay.schema.Type;
import dev.hiptrace.trace.ApiCall;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import net.openhft.chronicle.queue.ExcerptAppender;
import net.openhft.chronicle.wire.DocumentContext;
import net.openhft.chronicle.wire.ValueOut;
import net.openhft.chronicle.wire.WireOut;

/**
 * Writes objects as a method writer would: an event named after the object's type, with one
 * argument. The argument names no class, so a reader may declare any class for it.
 */
final class ChronicleMessages implements ObjectWriter {
  /** Chronicle maps sparse files, and touching a hole on a full disk can crash the JVM. */
  private static final long SPARE_DISK_BYTES = 64 << 20;

  private static final long CHECK_DISK_EVERY_BYTES = 4 << 20;

  private record Field(String name, Type type, Object value) {}

  private final ExcerptAppender appender;
  private final Path folder;
  private final List<Field> fields = new ArrayList<>();
  private String event = "";
  private long checkedAtBytes;

  ChronicleMessages(ExcerptAppender appender, Path folder) {
    this.appender = appender;
    this.folder = folder;
  }

  static void requireRoomIn(Path folder) throws IOException {
    if (Files.getFileStore(folder).getUsableSpace() < SPARE_DISK_BYTES) {
      throw new IOException("its disk has less than 64 MiB free");
    }
  }

  @Override
  public void begin(String objectType) {
    event = objectType;
    fields.clear();
  }

  @Override
  public void field(String name, Type type, Object value) {
    fields.add(new Field(name, type, value));
  }

  @Override
  public void end() throws IOException {
    long positionBytes;
    try (DocumentContext document = appender.writingDocument()) {
      WireOut wire = requireNonNull(document.wire());
      wire.writeEventName(event).marshallable(this::writeFields);
      positionBytes = wire.bytes().writePosition();
    }
    // The position falls when the next hour's file begins.
    if (Math.abs(positionBytes - checkedAtBytes) > CHECK_DISK_EVERY_BYTES) {
      checkedAtBytes = positionBytes;
      requireRoomIn(folder);
    }
  }

  private void writeFields(WireOut wire) {
    for (Field field : fields) {
      ValueOut out = wire.write(field.name);
      switch (field.type) {
        case INTEGER, HANDLE, REAL, BOOLEAN, TEXT -> scalar(out, field.value);
        case TEXTS, INTEGERS ->
            out.sequence(
                (List<?>) field.value, (items, list) -> items.forEach(item -> scalar(list, item)));
        case TEXT_MAP -> out.marshallable(map -> entries((Map<?, ?>) field.value, map));
        case ARGUMENTS -> out.marshallable(map -> arguments((List<?>) field.value, map));
      }
    }
  }

  private static void entries(Map<?, ?> entries, WireOut wire) {
    entries.forEach((key, value) -> wire.writeEventName(latin1((String) key)).text((String) value));
  }

  /** A key is the application's text, and Chronicle keeps only a byte of each character. */
  private static String latin1(String key) {
    StringBuilder escaped = new StringBuilder();
    for (int i = 0; i < key.length(); i++) {
      char c = key.charAt(i);
      escaped.append(c <= 0xff ? c : "\\u" + HexFormat.of().toHexDigits(c));
    }
    return escaped.toString();
  }

  private static void arguments(List<?> arguments, WireOut wire) {
    for (Object item : arguments) {
      ApiCall.Argument argument = (ApiCall.Argument) item;
      scalar(wire.write(argument.name()), argument.value());
    }
  }

  /** Left to itself, Chronicle stores 2^34 as a float, which its tool then prints rounded. */
  private static void scalar(ValueOut out, Object value) {
    if (value instanceof Long number) {
      if (number == number.shortValue()) {
        out.int64(number);
      } else {
        out.fixedInt64(number);
      }
    } else if (value instanceof Boolean truth) {
      out.bool(truth);
    } else if (value instanceof Double number) {
      out.fixedFloat64(number);
    } else if (value instanceof Float number) {
      out.fixedFloat32(number);
    } else {
      out.text((String) value);
    }
  }

  /** A message can be read as soon as it has ended. */
  @Override
  public void flush() {}
}
