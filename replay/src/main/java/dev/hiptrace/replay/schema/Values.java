package dev.hiptrace.replay.schema;

import dev.hiptrace.replay.job.Origin;
import dev.hiptrace.replay.text.Json;
import dev.hiptrace.replay.text.Text;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.ThreadRecord;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Turns a record's values into what tables hold. */
public final class Values {
  private static final Map<Enum<?>, String> ENUM_NAMES = new ConcurrentHashMap<>();

  private Values() {}

  /** Null unless the agent tried to tie the record's thread to a Java thread. */
  public static @Nullable Object nativeWorker(ThreadRecord record) {
    Origin.Link link = Origin.Link.of(record);
    return link == Origin.Link.OWN_THREAD ? null : orNull(link);
  }

  /** Unwraps an optional, widens an {@code int} and names a constant, as {@code hostToDevice}. */
  public static @Nullable Object orNull(@Nullable Object value) {
    if (value instanceof OptionalLong number) {
      return number.isPresent() ? number.getAsLong() : null;
    }
    if (value instanceof OptionalInt number) {
      return number.isPresent() ? Long.valueOf(number.getAsInt()) : null;
    }
    if (value instanceof Integer number) {
      return number.longValue();
    }
    if (value instanceof Optional<?> optional) {
      return orNull(optional.orElse(null));
    }
    return value instanceof Enum<?> constant
        ? ENUM_NAMES.computeIfAbsent(constant, Text::lowerCamel)
        : value;
  }

  static Object flatten(Type type, Object value) {
    return switch (type) {
      case INTEGER, HANDLE, REAL, BOOLEAN, TEXT -> value;
      case TEXTS, INTEGERS, TEXT_MAP -> json(value);
      case ARGUMENTS -> {
        Map<String, Object> byName = new LinkedHashMap<>();
        for (Object item : (List<?>) value) {
          ApiCall.Argument argument = (ApiCall.Argument) item;
          byName.put(argument.name(), argument.value());
        }
        yield json(byName);
      }
    };
  }

  private static String json(Object value) {
    try {
      return Json.compact(value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
