package dev.hiptrace;

import org.jspecify.annotations.Nullable;

/**
 * Adds ranges, marks, contexts and ids to a trace, and turns tracing on and off. Without the agent
 * every method does nothing. Any thread may call any method, and none throws.
 *
 * <pre>{@code
 * try (Range range = Hiptrace.range("forward")) {
 *   model.forward(batch);
 * }
 * }</pre>
 */
public final class Hiptrace {
  private Hiptrace() {}

  /** Opens a range named after the calling method. Close it on the same thread. */
  public static Range range() {
    return range(Recorder.callerName());
  }

  /** Opens a range. Close it on the same thread. */
  public static Range range(@Nullable String name) {
    return range(name, null);
  }

  /** Opens a range that belongs to a group. Close it on the same thread. */
  public static Range range(@Nullable String name, @Nullable String group) {
    return new Range(Recorder.push(name, group));
  }

  /** Opens a range on this thread, inside the ranges that are open there. */
  public static void push(@Nullable String name) {
    push(name, null);
  }

  /** Opens a range that belongs to a group on this thread. */
  public static void push(@Nullable String name, @Nullable String group) {
    Recorder.push(name, group);
  }

  /** Closes this thread's innermost range. One pop too many is counted in the trace. */
  public static void pop() {
    Recorder.pop();
  }

  /** Starts a range that any thread may stop, and returns the id to pass to {@link #stop}. */
  public static long start(@Nullable String name) {
    return start(name, null);
  }

  /** Starts a range that belongs to a group, and returns the id to pass to {@link #stop}. */
  public static long start(@Nullable String name, @Nullable String group) {
    return Recorder.start(name, group);
  }

  /** Stops a range that {@link #start} began. */
  public static void stop(long rangeId) {
    Recorder.stop(rangeId);
  }

  /** Records a point in time. */
  public static void mark(@Nullable String name) {
    Recorder.mark(name);
  }

  /**
   * Tags this thread's calls, GPU work, ranges and samples with a key and a value, such as a
   * request's, until the result is closed. The tag follows work that is handed to the JDK's
   * executors or to a new virtual thread. Close it on the same thread.
   */
  public static Context context(@Nullable String key, @Nullable String value) {
    return new Context(Recorder.openContext(key, value));
  }

  /** Gives this thread's calls, and their GPU work, an id of your own, such as a request's. */
  public static void pushExternalId(long id) {
    Recorder.pushExternalId(id);
  }

  /** Returns this thread to its previous id. One pop too many is counted in the trace. */
  public static void popExternalId() {
    Recorder.popExternalId();
  }

  /** Pauses tracing in the whole process. Work already launched keeps its records. */
  public static void pause() {
    Recorder.pause();
  }

  /** Resumes tracing in the whole process. */
  public static void resume() {
    Recorder.resume();
  }

  /**
   * Waits until the GPU work launched so far is in the trace: up to two seconds for the GPU, and
   * then up to ten for the disk.
   */
  public static void flush() {
    Recorder.flush();
  }
}
