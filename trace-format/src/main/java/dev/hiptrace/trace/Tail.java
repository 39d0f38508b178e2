package dev.hiptrace.trace;

import dev.hiptrace.trace.encoding.StatusWord;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Consumer;

/**
 * Reads a trace as it grows, at the caller's pace. As with {@link Trace#scan}, a record is valid
 * only until the listener returns.
 *
 * <p>The command uses this. Like the package {@code encoding}, it is not API.
 */
public final class Tail implements Closeable {
  private final Trace trace;
  private final Reading reading;
  private final QueueSeries.Live queues;
  private final List<Lost> losses = new ArrayList<>();
  private long windowBeginNs;
  private boolean ended;

  /** Delivers nothing before the first poll. */
  public Tail(Trace trace, Consumer<? super TraceRecord> listener) throws IOException {
    this(trace, false, listener);
  }

  Tail(Trace trace, boolean keepable, Consumer<? super TraceRecord> listener) throws IOException {
    this.trace = trace;
    trace.thaw();
    queues = new QueueSeries.Live(trace.folder());
    reading =
        new Reading(
            trace.folder(),
            trace.definitions(),
            keepable,
            record -> {
              noteIfLost(record);
              listener.accept(record);
            });
  }

  /**
   * Delivers the records that are new, and brings the trace's state and end up to date.
   *
   * @return false once the process has ended, and all records have been delivered
   */
  public boolean poll() throws IOException {
    if (ended) {
      return false;
    }
    Status status = trace.readStatus();
    windowBeginNs = status.get(StatusWord.WINDOW_BEGIN_NS);
    ended = status.state() != Trace.State.RUNNING;
    reading.readQueues(queues, status);
    losses.clear();
    if (ended) {
      reading.finish(status);
      reading.close();
    } else {
      reading.reportLosses(status, 0, this::noteIfLost);
    }
    return !ended;
  }

  private void noteIfLost(TraceRecord record) {
    if (record instanceof Lost lost) {
      losses.add(lost);
    }
  }

  /** Since when tracing has been on; empty while it is paused. */
  public OptionalLong tracingSinceNs() {
    return TimedRecord.when(windowBeginNs != 0, windowBeginNs);
  }

  /** The losses so far. The listener gets them only at the end. */
  public List<Lost> losses() {
    return List.copyOf(losses);
  }

  @Override
  public void close() throws IOException {
    reading.close();
  }
}
