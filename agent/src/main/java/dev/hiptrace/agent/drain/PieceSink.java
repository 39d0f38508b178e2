package dev.hiptrace.agent.drain;

import dev.hiptrace.trace.encoding.Piece;
import java.io.IOException;

/** Where the drain puts records: a series of queues, each of which can be read alone. */
public interface PieceSink {
  boolean needsNewQueue();

  /** The count is of the records that the new queue will not repeat. */
  void startNext(long earlierRecords) throws IOException;

  void append(Piece piece) throws IOException;

  /** Appends what an earlier queue has too. */
  void repeat(Piece piece) throws IOException;
}
