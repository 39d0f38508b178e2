package dev.hiptrace.trace.encoding;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the excerpts of one Chronicle queue, also as it grows. Chronicle's own tailer needs flags
 * that open the JDK, and trusts the file; the framing is only a 32-bit word before each excerpt.
 */
public final class Excerpts {
  /** A queue's bytes, wherever they are stored. */
  public interface Source {
    /** Returns false if the bytes end before the buffer is full. */
    boolean fill(ByteBuffer into, long atBytes) throws IOException;
  }

  /** A queue's folder, with its number as the group. */
  public static final Pattern FOLDER_NAME =
      Pattern.compile(Layout.QUEUE_PREFIX + "([1-9]\\d{0,8})");

  /** A queue's file, but not the hidden ones that macOS, rsync and Hadoop put beside it. */
  public static final Pattern FILE_NAME = Pattern.compile("[^.].*\\.cq4");

  private static final int INCOMPLETE = 1 << 31;
  private static final int METADATA = 1 << 30;
  private static final int LENGTH = METADATA - 1;

  private final Source source;
  private final ByteBuffer word = Layout.buffer(Integer.BYTES);
  private final ByteBuffer excerpt = Layout.buffer(Piece.MAX_BYTES);
  private long positionBytes;

  public Excerpts(Source source) {
    this.source = source;
  }

  /** Where the last excerpt that was read ends. What a reader needs before it is final. */
  public long positionBytes() {
    return positionBytes;
  }

  /** Returns the next excerpt, valid until the next call, or null if there is none for now. */
  public @Nullable ByteBuffer next() throws IOException {
    while (fill(word, Integer.BYTES, positionBytes)) {
      int header = word.getInt(0);
      if (header == 0 || (header & INCOMPLETE) != 0) {
        return null;
      }
      int length = header & LENGTH;
      long bodyBytes = positionBytes + Integer.BYTES;
      boolean isData = (header & METADATA) == 0;
      if (isData && (length > excerpt.capacity() || !fill(excerpt, length, bodyBytes))) {
        return null;
      }
      positionBytes = (bodyBytes + length + 3) & ~3L;
      if (isData) {
        excerpt.flip();
        return excerpt;
      }
    }
    return null;
  }

  private boolean fill(ByteBuffer buffer, int length, long atBytes) throws IOException {
    buffer.clear().limit(length);
    return source.fill(buffer, atBytes);
  }
}
