package dev.hiptrace.trace;

import dev.hiptrace.trace.encoding.Field;
import dev.hiptrace.trace.encoding.Flag;
import dev.hiptrace.trace.encoding.Layout;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** A record that some thread caused. For GPU work, that is the thread that launched it. */
public abstract sealed class ThreadRecord extends TimedRecord
    permits ApiCall, GpuOp, TimedRange, ContextSpan, Mark, PcSample, HostSample, UnfinishedCall {
  ThreadRecord(long[] fields, Definitions definitions) {
    super(fields, definitions);
  }

  /**
   * The Java thread's id, the negated Linux id of a thread that is not Java's, or zero if the
   * thread is not known.
   */
  public final long threadId() {
    return fields[Field.THREAD_ID];
  }

  /** The thread's name when it first used a GPU; one with no name is named after its id. */
  public final Optional<String> thread() {
    if (threadId() == 0) {
      return Optional.empty();
    }
    String kind = has(Flag.VIRTUAL_THREAD) ? "virtual-" : "thread-";
    return text(Field.THREAD_NAME).or(() -> Optional.of(kind + Math.abs(threadId())));
  }

  /** The Java frames that led here. */
  public final Optional<JavaPath> path() {
    return Optional.ofNullable(definitions.path(fields[Field.PATH]));
  }

  /** False if some frames of {@link #path} were inferred from earlier calls, or are missing. */
  public final boolean pathExact() {
    return has(Flag.PATH_EXACT);
  }

  /**
   * Whether this is a native worker's record that has the path, ranges and id of the Java thread
   * that was waiting in a native call meanwhile. Such a path is never {@linkplain #pathExact
   * exact}.
   */
  public final boolean forWaitingThread() {
    return has(Flag.FOR_WAITING_THREAD);
  }

  /**
   * Whether this is a native worker's record that has no path because Java threads were waiting at
   * several places, any of which could have asked for the work.
   */
  public final boolean severalThreadsWaited() {
    return has(Flag.SEVERAL_WAITING_THREADS);
  }

  /** The automatic correlation id: one for each Java path in the process, from 2^32 up. */
  public final OptionalLong scopeId() {
    return when(fields[Field.PATH] != 0, Layout.FIRST_SCOPE_ID + fields[Field.PATH]);
  }

  /** The innermost id that the application pushed, else {@link #scopeId}. */
  public final OptionalLong externalId() {
    return hasOwnExternalId() ? OptionalLong.of(fields[Field.EXTERNAL_ID]) : scopeId();
  }

  /** Whether the application pushed {@link #externalId}. */
  public final boolean hasOwnExternalId() {
    return has(Flag.HAS_EXTERNAL_ID);
  }

  /**
   * The keys and values that the application had open on the thread, outermost first. Neighbouring
   * records with the same context mostly share one map, which cannot be changed.
   */
  public final Map<String, String> context() {
    return context;
  }

  /**
   * The names of the application's own ranges that were open on the thread, outermost first.
   * Automatic ranges are not listed: they are frames of {@link #path}.
   */
  public final List<String> ranges() {
    return definitions.ranges(fields[Field.RANGES]);
  }

  final Optional<Boolean> pageableField() {
    return has(Flag.PAGEABLE) || has(Flag.PINNED)
        ? Optional.of(has(Flag.PAGEABLE))
        : Optional.empty();
  }
}
