package dev.hiptrace.trace;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.Consumer;

/**
 * A pass for a caller that fetches the queues itself, from another file system, and at its own
 * pace. The trace's folder needs only the other files. As with {@link Trace#scan}, a record is
 * valid only until the listener returns.
 *
 * <p>The Spark data source uses this. Like the package {@code encoding}, it is not API.
 */
public final class Feed {
  private final Reading reading;
  private final Status status;
  private boolean hasBegun;

  /** Starts a pass. */
  public Feed(Trace trace, Consumer<? super TraceRecord> listener) throws IOException {
    status = Status.read(trace.folder());
    reading = new Reading(trace.folder(), trace.definitions(), false, listener);
  }

  /** Goes on to a later queue. Those before the first count as aged out, and others as damage. */
  public void startQueue() {
    reading.startQueue(!hasBegun);
    hasBegun = true;
  }

  /** Delivers the records in the queue's next excerpt. */
  public void add(ByteBuffer excerpt) throws IOException {
    reading.readExcerpt(excerpt);
  }

  /** Delivers what is in no queue: the records in the rings, notices and losses. */
  public void finish() throws IOException {
    reading.finish(status);
  }
}
