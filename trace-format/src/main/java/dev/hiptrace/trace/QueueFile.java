package dev.hiptrace.trace;

import dev.hiptrace.trace.encoding.Layout;
import dev.hiptrace.trace.encoding.Piece;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the excerpts of one Chronicle queue, also as it grows. Chronicle's own tailer needs flags
 * that open the JDK, and trusts the file; the framing is only a 32-bit word before each excerpt.
 */
final class QueueFile implements Closeable {
  private static final int INCOMPLETE = 1 << 31;
  private static final int METADATA = 1 << 30;
  private static final int LENGTH = METADATA - 1;

  private final FileChannel channel;
  private final ByteBuffer word = Layout.buffer(Integer.BYTES);
  private final ByteBuffer excerpt = Layout.buffer(Piece.MAX_BYTES);
  private long positionBytes;

  private QueueFile(FileChannel channel) {
    this.channel = channel;
  }

  /** Returns null if the queue has no file yet, or none any more. */
  static @Nullable QueueFile open(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      Optional<Path> file =
          files.filter(f -> f.toString().endsWith(".cq4") && Files.isRegularFile(f)).findFirst();
      return file.isPresent() ? new QueueFile(FileChannel.open(file.get())) : null;
    } catch (NoSuchFileException agedOut) {
      return null;
    }
  }

  /** Returns the next excerpt, valid until the next call, or null if there is none for now. */
  @Nullable ByteBuffer next() throws IOException {
    while (read(word.clear(), positionBytes)) {
      int header = word.getInt(0);
      if (header == 0 || (header & INCOMPLETE) != 0) {
        return null;
      }
      int length = header & LENGTH;
      long bodyBytes = positionBytes + Integer.BYTES;
      boolean isData = (header & METADATA) == 0;
      if (isData
          && (length > excerpt.capacity() || !read(excerpt.clear().limit(length), bodyBytes))) {
        return null;
      }
      positionBytes = (bodyBytes + length + 3) & ~3L;
      if (isData) {
        return excerpt.flip();
      }
    }
    return null;
  }

  private boolean read(ByteBuffer into, long atBytes) throws IOException {
    channel.read(into, atBytes);
    return !into.hasRemaining();
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
