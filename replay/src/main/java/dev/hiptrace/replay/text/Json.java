package dev.hiptrace.replay.text;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.io.PrintWriter;

/** Writes records as JSON. A value that is not known, and so null, is left out. */
public final class Json {
  /** The two ways in which a command can print its answer. */
  public enum Format {
    TEXT,
    JSON
  }

  private static final JsonMapper MAPPER =
      JsonMapper.builder()
          .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
          .defaultPropertyInclusion(
              JsonInclude.Value.construct(
                  JsonInclude.Include.NON_NULL, JsonInclude.Include.NON_NULL))
          .build();

  private Json() {}

  public static void print(Object value, PrintWriter out) throws IOException {
    DefaultPrettyPrinter layout =
        new DefaultPrettyPrinter().withArrayIndenter(DefaultIndenter.SYSTEM_LINEFEED_INSTANCE);
    out.println(MAPPER.writer(layout).writeValueAsString(value));
  }

  public static String compact(Object value) throws IOException {
    return MAPPER.writeValueAsString(value);
  }
}
