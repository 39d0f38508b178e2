package dev.hiptrace.agent.session;

import dev.hiptrace.agent.probe.Probe;
import dev.hiptrace.trace.encoding.ChunkWord;
import dev.hiptrace.trace.encoding.Layout;
import dev.hiptrace.trace.encoding.Piece;
import dev.hiptrace.trace.encoding.StatusWord;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Copies new records from the rings to the queues, and gives chunks back once they are there. */
final class RingCopier {
  private static final int INDEX_BITS = 16;

  private final Queues queues;

  /** For each chunk, its records that have been counted, and its bytes in the current queue. */
  private final int[] recordsCounted = new int[Layout.MAX_CHUNKS];

  private final int[] bytesCopied = new int[Layout.MAX_CHUNKS];
  private final long[] inUse = new long[Layout.MAX_CHUNKS];
  private long records;
  private long newestSequence;

  RingCopier(Queues queues) {
    this.queues = queues;
  }

  /** Copies the full chunks, and the others too if asked. Returns whether any was full. */
  boolean copy(boolean evenIfOpen) throws IOException {
    MemorySegment chunks = Probe.chunks();
    int count = 0;
    for (int index = 0; index < chunks.byteSize() / Layout.CHUNK_BYTES; index++) {
      long sequence = word(chunks, index, ChunkWord.SEQUENCE);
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
      boolean sealed = word(chunks, index, ChunkWord.SEALED) != 0;
      if (sealed || evenIfOpen) {
        copyChunk(chunks, index, inUse[i] >>> INDEX_BITS);
      }
      if (sealed) {
        recordsCounted[index] = 0;
        bytesCopied[index] = 0;
        Probe.release(index);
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

  private void copyChunk(MemorySegment chunks, int index, long sequence) throws IOException {
    long progress = word(chunks, index, ChunkWord.PROGRESS);
    int recordCount = (int) (progress >>> 32);
    if (recordCount == recordsCounted[index]) {
      return;
    }
    if (queues.needsNewQueue()) {
      startQueue();
    }
    int from = bytesCopied[index];
    long start = (long) index * Layout.CHUNK_BYTES + Layout.CHUNK_HEADER_BYTES;
    queues.append(
        new Piece(
            index,
            sequence,
            from,
            chunks.asSlice(start + from, (int) progress - from).asByteBuffer()));
    bytesCopied[index] = (int) progress;
    records += recordCount - recordsCounted[index];
    recordsCounted[index] = recordCount;
    StatusWords.set(StatusWord.RECORDS_QUEUED, records);
  }

  /** Records are deltas within a chunk, so a queue that must read alone repeats each open one. */
  private void startQueue() throws IOException {
    MemorySegment chunks = Probe.chunks();
    queues.startNext(records - Arrays.stream(recordsCounted).asLongStream().sum());
    for (int index = 0; index < bytesCopied.length; index++) {
      if (bytesCopied[index] > 0) {
        long start = (long) index * Layout.CHUNK_BYTES + Layout.CHUNK_HEADER_BYTES;
        ByteBuffer copied = chunks.asSlice(start, bytesCopied[index]).asByteBuffer();
        queues.repeat(new Piece(index, word(chunks, index, ChunkWord.SEQUENCE), 0, copied));
      }
    }
  }

  private static long word(MemorySegment chunks, int index, ChunkWord word) {
    return StatusWords.read(chunks, (long) index * Layout.CHUNK_BYTES + word.offset());
  }
}
