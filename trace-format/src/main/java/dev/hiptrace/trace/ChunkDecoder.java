package dev.hiptrace.trace;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hiptrace.trace.encoding.Layout;
import dev.hiptrace.trace.encoding.Piece;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Decodes the pieces of one chunk, in order, and drops bytes that it has seen before. A record is
 *
 * <pre>
 *   varint  its kind, times two, plus one if a text follows
 *   varint  a bit for each field that differs from the last record in the kind's delta slot
 *   varint  for each such field, the difference, zigzag-coded
 *   varint  the text's length, and then the text
 * </pre>
 */
final class ChunkDecoder {
  /** Takes each record, with fields that are its to keep. */
  interface Sink {
    void accept(int kind, long[] fields, @Nullable String text);
  }

  private final long[] @Nullable [] previous = new long[Layout.DELTA_SLOTS][];
  private long sequence;
  private int decodedBytes;

  /** Returns false if the piece does not follow on from the last one, or is malformed. */
  boolean decode(Piece piece, Sink sink) {
    if (piece.sequence() < sequence) {
      return true;
    }
    if (piece.sequence() > sequence) {
      sequence = piece.sequence();
      decodedBytes = 0;
      Arrays.fill(previous, null);
    }
    if (piece.offsetBytes() < 0 || piece.offsetBytes() > decodedBytes) {
      return false;
    }
    ByteBuffer in = piece.records();
    in.position(Math.min(decodedBytes - piece.offsetBytes(), in.limit()));
    while (in.hasRemaining()) {
      if (!decodeRecord(in, sink)) {
        // Later deltas would build on a wrong record.
        decodedBytes = -1;
        return false;
      }
      decodedBytes = piece.offsetBytes() + in.position();
    }
    return true;
  }

  private boolean decodeRecord(ByteBuffer in, Sink sink) {
    int kind;
    long[] fields;
    String text = null;
    try {
      long head = varint(in);
      long changed = varint(in);
      if (head >>> 31 != 0 || changed >>> Layout.MAX_FIELDS != 0) {
        return false;
      }
      kind = (int) (head >>> 1);
      long[] last = previous[Layout.deltaSlot(kind)];
      fields = last == null ? new long[Layout.MAX_FIELDS] : last.clone();
      for (; changed != 0; changed &= changed - 1) {
        long zigzag = varint(in);
        fields[Long.numberOfTrailingZeros(changed)] += (zigzag >>> 1) ^ -(zigzag & 1);
      }
      if ((head & 1) != 0) {
        byte[] bytes = new byte[Math.clamp(varint(in), 0, Layout.MAX_TEXT_BYTES)];
        in.get(bytes);
        text = new String(bytes, UTF_8);
      }
    } catch (BufferUnderflowException truncated) {
      return false;
    }
    previous[Layout.deltaSlot(kind)] = fields;
    sink.accept(kind, fields, text);
    return true;
  }

  private static long varint(ByteBuffer in) {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = in.get();
      value |= (next & 0x7fL) << shift;
      if (next >= 0) {
        return value;
      }
    }
  }
}
