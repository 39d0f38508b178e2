package dev.hiptrace.trace;

import dev.hiptrace.trace.encoding.Piece;
import java.util.BitSet;
import java.util.OptionalLong;

/**
 * Works out how many records a pass has missed because their queues were deleted, and how late they
 * can have been. Both come from the first queue after the deleted ones.
 *
 * <p>That queue repeats the open chunks, so it can hold a quiet thread's records from long ago, and
 * its earliest record says nothing. But once a chunk comes round for a second time, its records
 * were written after the queue began, and so after all that is missing.
 */
final class AgedOut {
  private final BitSet chunksSeen = new BitSet();
  private long records;
  private long untilNs;
  private boolean followsGap;
  private boolean pastGap;

  void endQueue() {
    followsGap = false;
  }

  /** A queue begins after deleted ones. Its header counts the records that it does not repeat. */
  void gap(long earlierRecords, long recordsSeen) {
    records = earlierRecords - recordsSeen;
    followsGap = true;
    pastGap = false;
    chunksSeen.clear();
  }

  /**
   * Notes a piece that has just been decoded.
   *
   * @param repeatedRecords how many of its records the pass had seen before
   * @param latestNs the latest end of any record so far
   */
  void note(Piece piece, int repeatedRecords, long latestNs) {
    if (!followsGap) {
      return;
    }
    // The header's count leaves these out, and they were subtracted from it all the same.
    records += repeatedRecords;
    if (!pastGap) {
      untilNs = latestNs;
      pastGap = piece.offsetBytes() == 0 && chunksSeen.get(piece.chunk());
      chunksSeen.set(piece.chunk());
    }
  }

  long records() {
    return Math.max(0, records);
  }

  Lost asRecord() {
    return new Lost(Lost.Cause.AGED_OUT, OptionalLong.of(records()), OptionalLong.of(untilNs));
  }
}
