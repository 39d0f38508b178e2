package dev.hiptrace.replay.print;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.hiptrace.replay.schema.Type;
import dev.hiptrace.trace.ApiCall;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.Map;

/** One JSON object a line. */
final class JsonLines implements ObjectWriter {
  private final JsonGenerator json;

  JsonLines(Writer out) throws IOException {
    json = new JsonFactory().setRootValueSeparator(null).createGenerator(out);
  }

  @Override
  public void begin(String objectType) throws IOException {
    json.writeStartObject();
    json.writeStringField("type", objectType);
  }

  @Override
  public void field(String name, Type type, Object value) throws IOException {
    json.writeFieldName(name);
    switch (type) {
      case INTEGER, REAL, BOOLEAN, TEXT -> scalar(value);
      case HANDLE -> json.writeNumber(Long.toUnsignedString((Long) value));
      case TEXTS, INTEGERS -> {
        json.writeStartArray();
        for (Object item : (List<?>) value) {
          scalar(item);
        }
        json.writeEndArray();
      }
      case TEXT_MAP -> {
        json.writeStartObject();
        for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
          json.writeStringField((String) entry.getKey(), (String) entry.getValue());
        }
        json.writeEndObject();
      }
      case ARGUMENTS -> {
        json.writeStartObject();
        for (Object item : (List<?>) value) {
          ApiCall.Argument argument = (ApiCall.Argument) item;
          json.writeFieldName(argument.name());
          if (argument.value() instanceof Long pointer && argument.isPointer()) {
            json.writeNumber(Long.toUnsignedString(pointer));
          } else {
            scalar(argument.value());
          }
        }
        json.writeEndObject();
      }
    }
  }

  private void scalar(Object value) throws IOException {
    if (value instanceof Long number) {
      json.writeNumber(number);
    } else if (value instanceof Boolean truth) {
      json.writeBoolean(truth);
    } else if (value instanceof Double number) {
      json.writeNumber(number);
    } else if (value instanceof Float number) {
      json.writeNumber(number);
    } else {
      json.writeString((String) value);
    }
  }

  @Override
  public void end() throws IOException {
    json.writeEndObject();
    json.writeRaw('\n');
  }

  @Override
  public void flush() throws IOException {
    json.flush();
  }
}
