package dev.hiptrace.trace;

import dev.hiptrace.trace.encoding.Field;
import org.jspecify.annotations.Nullable;

/** A point in time that the application named. */
public final class Mark extends ThreadRecord {
  private final @Nullable String inlineName;

  Mark(long[] fields, Definitions definitions, @Nullable String inlineName) {
    super(fields, definitions);
    this.inlineName = inlineName;
  }

  /** The mark's name, empty if it has none. */
  public String name() {
    return inlineName != null ? inlineName : text(Field.NAME).orElse("");
  }
}
