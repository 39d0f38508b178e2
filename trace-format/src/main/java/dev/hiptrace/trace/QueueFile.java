package dev.hiptrace.trace;

import dev.hiptrace.trace.encoding.Layout;
import dev.hiptrace.trace.encoding.Piece;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Optional;
import java.util.regex.Pattern;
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

  /** Not the hidden files that macOS, rsync and Hadoop put beside it. */
  private static final Pattern FILE_NAME = Pattern.compile("[^.].*\\.cq4");

  /** Its place in the trace's series, from 1. */
  final int number;

  private final FileChannel channel;
  private final boolean ownsChannel;
  private final ByteBuffer word = Layout.buffer(Integer.BYTES);
  private final ByteBuffer excerpt = Layout.buffer(Piece.MAX_BYTES);
  private long positionBytes;
  private long endBytes = Long.MAX_VALUE;

  private QueueFile(int number, FileChannel channel, boolean ownsChannel) {
    this.number = number;
    this.channel = channel;
    this.ownsChannel = ownsChannel;
  }

  /** Returns null if the queue has no file yet, or none any more. */
  static @Nullable QueueFile open(Path folder, int number) throws IOException {
    try {
      Optional<Path> file = find(folder);
      return file.isPresent() ? new QueueFile(number, FileChannel.open(file.get()), true) : null;
    } catch (NoSuchFileException agedOut) {
      return null;
    }
  }

  static boolean isIn(Path folder) throws IOException {
    return find(folder).isPresent();
  }

  /** Of two, the one with the longer name is a spare copy, such as {@code NAME (1).cq4}. */
  private static Optional<Path> find(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .filter(file -> FILE_NAME.matcher(String.valueOf(file.getFileName())).matches())
          .filter(Files::isRegularFile)
          .min(Comparator.comparingInt(file -> file.toString().length()));
    } catch (NoSuchFileException | NotDirectoryException none) {
      return Optional.empty();
    }
  }

  /** Leaves out whatever is appended from now on. */
  void stopGrowing() throws IOException {
    while (next() != null) {}
    endBytes = positionBytes;
  }

  /** Another reader of the same bytes, which works for as long as this one is open. */
  QueueFile fromTheStart() {
    QueueFile again = new QueueFile(number, channel, false);
    again.endBytes = endBytes;
    return again;
  }

  /** Returns the next excerpt, valid until the next call, or null if there is none for now. */
  @Nullable ByteBuffer next() throws IOException {
    while (positionBytes < endBytes && read(word.clear(), positionBytes)) {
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
    if (ownsChannel) {
      channel.close();
    }
  }
}
