package dev.hiptrace.trace;

import dev.hiptrace.trace.encoding.Field;
import dev.hiptrace.trace.encoding.Flag;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A span of time on a thread: a Java method that used a GPU, or a range of the application's. */
public final class TimedRange extends ThreadRecord {
  private final @Nullable String inlineName;

  TimedRange(long[] fields, Definitions definitions, @Nullable String inlineName) {
    super(fields, definitions);
    this.inlineName = inlineName;
  }

  /** The range's name, empty if it has none; an automatic one is {@code com.acme.Model.forward}. */
  public String name() {
    return inlineName != null ? inlineName : text(Field.NAME).orElse("");
  }

  /** The group that the application gave. */
  public Optional<String> group() {
    return text(Field.RANGE_GROUP);
  }

  /** Whether the agent opened it. */
  public boolean automatic() {
    return has(Flag.AUTOMATIC);
  }
}
