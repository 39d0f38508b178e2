package dev.hiptrace.replay.print;

import dev.hiptrace.replay.schema.Type;
import java.io.Flushable;
import java.io.IOException;

/** A format for a series of objects, each with a type and named values. */
public interface ObjectWriter extends Flushable {
  void begin(String objectType) throws IOException;

  /** The value has the class that its type names. */
  void field(String name, Type type, Object value) throws IOException;

  void end() throws IOException;
}
