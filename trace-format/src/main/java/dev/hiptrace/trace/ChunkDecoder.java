package dev.hiptrace.trace;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hiptrace.trace.encoding.Layout;
import dev.hiptrace.trace.encoding.Piece;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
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
 *
 * <p>Between records stand changes of context, which are not counted as records:
 *
 * <pre>
 *   varint  {@link Layout#CONTEXT_KIND}, times two, plus one if a text follows
 *   varint  the slot that holds the context of the following records, or zero for none
 *   varint  the text's length, and then the text, which replaces what the slot held
 * </pre>
 */
final class ChunkDecoder {
  /** Takes each record, with fields that the next record of its kind overwrites. */
  interface Sink {
    void accept(int kind, long[] fields, @Nullable String text, Map<String, String> context);
  }

  private final long[] @Nullable [] previous = new long[Layout.DELTA_SLOTS][];
  private final Contexts parser;
  private final Map<Integer, Map<String, String>> contexts = new HashMap<>();
  private Map<String, String> context = Map.of();
  private long sequence;
  private int decodedBytes;
  private int decodedRecords;

  ChunkDecoder(Contexts parser) {
    this.parser = parser;
  }

  /** How many of a piece's records have been decoded already, because a queue repeats them. */
  int repeatedIn(Piece piece) {
    return piece.sequence() == sequence && piece.offsetBytes() == 0 ? decodedRecords : 0;
  }

  /** Returns false if the piece does not follow on from the last one, or is malformed. */
  boolean decode(Piece piece, Sink sink) {
    if (piece.sequence() < sequence) {
      return true;
    }
    if (piece.sequence() > sequence) {
      sequence = piece.sequence();
      decodedBytes = 0;
      decodedRecords = 0;
      Arrays.fill(previous, null);
      contexts.clear();
      context = Map.of();
    }
    if (piece.offsetBytes() < 0 || piece.offsetBytes() > decodedBytes) {
      return false;
    }
    ByteBuffer records = piece.records();
    int skipped = Math.min(decodedBytes - piece.offsetBytes(), records.limit());
    byte[] bytes = new byte[records.limit() - skipped];
    records.get(skipped, bytes);
    Input in = new Input(bytes);
    while (in.position < bytes.length) {
      if (!decodeRecord(in, sink)) {
        // Later deltas would build on a wrong record.
        decodedBytes = -1;
        return false;
      }
    }
    decodedBytes += bytes.length;
    return true;
  }

  private boolean decodeRecord(Input in, Sink sink) {
    int kind;
    long[] fields;
    String text = null;
    try {
      long head = in.varint();
      if (head >>> 1 == Layout.CONTEXT_KIND) {
        return changeContext(in.varint(), (head & 1) == 0 ? null : in.text());
      }
      long changed = in.varint();
      if (head >>> 31 != 0 || changed >>> Layout.MAX_FIELDS != 0) {
        return false;
      }
      kind = (int) (head >>> 1);
      fields = lastFields(Layout.deltaSlot(kind));
      for (; changed != 0; changed &= changed - 1) {
        long zigzag = in.varint();
        fields[Long.numberOfTrailingZeros(changed)] += (zigzag >>> 1) ^ -(zigzag & 1);
      }
      if ((head & 1) != 0) {
        text = in.text();
      }
    } catch (IndexOutOfBoundsException truncated) {
      return false;
    }
    decodedRecords++;
    sink.accept(kind, fields, text, context);
    return true;
  }

  private boolean changeContext(long slot, @Nullable String text) {
    if (slot < 0 || slot > Layout.CONTEXT_SLOTS) {
      return false;
    }
    if (text != null) {
      contexts.put((int) slot, parser.parse(text));
    }
    Map<String, String> next = slot == 0 ? Map.of() : contexts.get((int) slot);
    if (next != null) {
      context = next;
    }
    return next != null;
  }

  private long[] lastFields(int slot) {
    long[] fields = previous[slot];
    if (fields == null) {
      fields = new long[Layout.MAX_FIELDS];
      previous[slot] = fields;
    }
    return fields;
  }

  /** Over an array, since a ByteBuffer's checks showed in profiles. */
  private static final class Input {
    final byte[] bytes;
    int position;

    Input(byte[] bytes) {
      this.bytes = bytes;
    }

    long varint() {
      int at = position;
      byte next = bytes[at++];
      long value = next & 0x7fL;
      for (int shift = 7; next < 0; shift += 7) {
        next = bytes[at++];
        value |= (next & 0x7fL) << shift;
      }
      position = at;
      return value;
    }

    String text() {
      int length = (int) Math.max(0, Math.min(varint(), Layout.MAX_TEXT_BYTES));
      position += length;
      return new String(bytes, position - length, length, UTF_8);
    }
  }
}
