package dev.hiptrace.trace;

import dev.hiptrace.trace.encoding.Field;
import dev.hiptrace.trace.encoding.Flag;
import java.util.List;
import java.util.Optional;

/** Where a Java thread was at one moment, and whether it was running. */
public final class HostSample extends ThreadRecord {
  /** What the thread was doing. */
  public enum State {
    RUNNING,
    /** In a native method, which may be computing or waiting. */
    NATIVE,
    /** Waiting to enter a monitor. */
    BLOCKED,
    /** Waiting for a lock of {@code java.util.concurrent}. */
    LOCKED,
    /** Waiting for anything else that another thread must do. */
    WAITING,
    SLEEPING
  }

  static final List<State> STATES = List.of(State.values());

  HostSample(long[] fields, Definitions definitions) {
    super(fields, definitions);
  }

  /** What the thread was doing. */
  public State state() {
    return STATES.get((int) fields[Field.HOST_STATE]);
  }

  /** How much of the thread's time, up to this moment, the sample stands for. */
  public long weightNs() {
    return fields[Field.HOST_WEIGHT_NS];
  }

  /** Whether the thread has called a GPU runtime. */
  public boolean feedsGpu() {
    return has(Flag.FEEDS_GPU);
  }

  /** The class of the lock that the thread waited for. */
  public Optional<String> blocker() {
    return text(Field.NAME);
  }
}
