package dev.hiptrace.trace.encoding;

import java.nio.ByteBuffer;
import java.util.zip.Checksum;
import org.jspecify.annotations.Nullable;

/**
 * One excerpt of a queue: some bytes of one chunk.
 *
 * <pre>
 *   0  u32  CRC-32C of all that follows
 *   4  i32  the chunk's index in the rings file
 *   8  u64  the chunk's sequence number
 *  16  u32  where in the chunk's records these bytes begin
 *  20  u32  their length
 *  24       whole records
 * </pre>
 *
 * <p>A queue's first excerpt has the index {@link #QUEUE_HEADER} and, for a sequence number, the
 * count of records that only earlier queues hold.
 */
public final class Piece {
  public static final int QUEUE_HEADER = -1;
  public static final int HEADER_BYTES = 24;

  /** Room for the largest excerpt and Chronicle's padding. */
  public static final int MAX_BYTES = HEADER_BYTES + Layout.CHUNK_BYTES;

  private static final int CHECKSUM_OFFSET = 0;
  private static final int CHUNK_OFFSET = 4;
  private static final int SEQUENCE_OFFSET = 8;
  private static final int BEGIN_OFFSET = 16;
  private static final int LENGTH_OFFSET = 20;

  private final int chunk;
  private final long sequence;
  private final int offsetBytes;
  private final ByteBuffer records;

  public Piece(int chunk, long sequence, int offsetBytes, ByteBuffer records) {
    this.chunk = chunk;
    this.sequence = sequence;
    this.offsetBytes = offsetBytes;
    this.records = records;
  }

  public int chunk() {
    return chunk;
  }

  public long sequence() {
    return sequence;
  }

  public int offsetBytes() {
    return offsetBytes;
  }

  public ByteBuffer records() {
    return records;
  }

  /** Replaces the contents of {@code excerpt}, a heap buffer, and leaves it ready to read. */
  public void writeTo(ByteBuffer excerpt, Checksum crc32c) {
    excerpt.clear();
    excerpt.putInt(CHUNK_OFFSET, chunk).putLong(SEQUENCE_OFFSET, sequence);
    excerpt.putInt(BEGIN_OFFSET, offsetBytes).putInt(LENGTH_OFFSET, records.remaining());
    excerpt.position(HEADER_BYTES);
    excerpt.put(records).flip();
    excerpt.putInt(CHECKSUM_OFFSET, checksum(excerpt, excerpt.limit(), crc32c));
  }

  /** Reads from a heap buffer. Returns null for a damaged excerpt. */
  public static @Nullable Piece readFrom(ByteBuffer excerpt, Checksum crc32c) {
    if (excerpt.limit() < HEADER_BYTES) {
      return null;
    }
    int length = excerpt.getInt(LENGTH_OFFSET);
    if (length < 0
        || length > excerpt.limit() - HEADER_BYTES
        || excerpt.getInt(CHECKSUM_OFFSET) != checksum(excerpt, HEADER_BYTES + length, crc32c)) {
      return null;
    }
    return new Piece(
        excerpt.getInt(CHUNK_OFFSET),
        excerpt.getLong(SEQUENCE_OFFSET),
        excerpt.getInt(BEGIN_OFFSET),
        ByteBuffer.wrap(excerpt.array(), excerpt.arrayOffset() + HEADER_BYTES, length).slice());
  }

  private static int checksum(ByteBuffer excerpt, int endBytes, Checksum crc32c) {
    crc32c.reset();
    crc32c.update(excerpt.array(), excerpt.arrayOffset() + CHUNK_OFFSET, endBytes - CHUNK_OFFSET);
    return (int) crc32c.getValue();
  }
}
