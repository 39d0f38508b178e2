package dev.hiptrace.trace;

import dev.hiptrace.trace.encoding.Field;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** A time in which the JVM held up all its threads, or one. */
public final class JvmPause extends TimedRecord {
  /** Why threads waited. */
  public enum Cause {
    GC,
    SAFEPOINT,
    /** One thread waited to enter a monitor. */
    MONITOR
  }

  static final List<Cause> CAUSES = List.of(Cause.values());

  JvmPause(long[] fields, Definitions definitions) {
    super(fields, definitions);
  }

  /** Why threads waited. */
  public Cause cause() {
    return CAUSES.get((int) fields[Field.PAUSE_CAUSE]);
  }

  /** The monitor's class, or the VM operation's name. */
  public Optional<String> detail() {
    return text(Field.NAME);
  }

  /** The Java thread that waited for a monitor. */
  public OptionalLong threadId() {
    return when(fields[Field.THREAD_ID] != 0, fields[Field.THREAD_ID]);
  }
}
