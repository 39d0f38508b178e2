package dev.hiptrace.agent.drain;

import dev.hiptrace.agent.probe.Probe;
import dev.hiptrace.trace.encoding.ChunkWord;
import dev.hiptrace.trace.encoding.Layout;
import dev.hiptrace.trace.encoding.Piece;
import dev.hiptrace.trace.encoding.StatusWord;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Copies new records from the rings to the queues, and gives chunks back once they are there. */
final class RingCopier {
  private static final int INDEX_BITS = 16;

  private final Probe probe;
  private final PieceSink queues;
  private final ByteBuffer view;

  /** For each chunk, its records that have been counted, and its bytes in the current queue. */
  private final int[] recordsCounted = new int[Layout.MAX_CHUNKS];

  private final int[] bytesCopied = new int[Layout.MAX_CHUNKS];
  private final long[] inUse = new long[Layout.MAX_CHUNKS];
  private long records;
  private long newestSequence;

  RingCopier(Probe probe, PieceSink queues) {
    this.probe = probe;
    view = probe.chunks();
    this.queues = queues;
  }

  /** Copies the full chunks, and the others too if asked. Returns whether any was full. */
  boolean copy(boolean evenIfOpen) throws IOException {
    int count = 0;
    for (int index = 0, used = probe.chunksUsed(); index < used; index++) {
      long sequence = probe.chunkWord(index, ChunkWord.SEQUENCE);
      if (sequence != 0) {
        inUse[count++] = (sequence << INDEX_BITS) | index;
      }
    }
    // In order of taking, which keeps each thread's records in order. A chunk that was taken during
    // the scan above may follow one that the scan missed, so it waits for the next pass.
    Arrays.sort(inUse, 0, count);
    boolean anyFull = false;
    for (int i = 0; i < count && !missesEarlier(inUse[i] >>> INDEX_BITS); i++) {
      int index = (int) inUse[i] & ((1 << INDEX_BITS) - 1);
      boolean sealed = probe.chunkWord(index, ChunkWord.SEALED) != 0;
      if (sealed || evenIfOpen) {
        copyChunk(index, inUse[i] >>> INDEX_BITS);
      }
      if (sealed) {
        recordsCounted[index] = 0;
        bytesCopied[index] = 0;
        probe.release(index);
        anyFull = true;
      }
    }
    return anyFull;
  }

  /** Sequence numbers have no holes, so one that skips a number has overtaken it. */
  private boolean missesEarlier(long sequence) {
    if (sequence > newestSequence + 1) {
      return true;
    }
    newestSequence = Math.max(newestSequence, sequence);
    return false;
  }

  private void copyChunk(int index, long sequence) throws IOException {
    long progress = probe.chunkWord(index, ChunkWord.PROGRESS);
    int recordCount = (int) (progress >>> 32);
    if (recordCount == recordsCounted[index]) {
      return;
    }
    if (queues.needsNewQueue()) {
      startQueue();
    }
    queues.append(piece(index, sequence, bytesCopied[index], (int) progress));
    bytesCopied[index] = (int) progress;
    records += recordCount - recordsCounted[index];
    recordsCounted[index] = recordCount;
    probe.setStatus(StatusWord.RECORDS_QUEUED, records);
  }

  /** Records are deltas within a chunk, so a queue that must read alone repeats each open one. */
  private void startQueue() throws IOException {
    int used = probe.chunksUsed();
    queues.startNext(records - Arrays.stream(recordsCounted, 0, used).asLongStream().sum());
    for (int index = 0; index < used; index++) {
      if (bytesCopied[index] > 0) {
        queues.repeat(
            piece(index, probe.chunkWord(index, ChunkWord.SEQUENCE), 0, bytesCopied[index]));
      }
    }
  }

  /** It holds until the next one is made. */
  private Piece piece(int index, long sequence, int fromBytes, int toBytes) {
    int start = index * Layout.CHUNK_BYTES + Layout.CHUNK_HEADER_BYTES;
    view.limit(start + toBytes).position(start + fromBytes);
    return new Piece(index, sequence, fromBytes, view);
  }
}
