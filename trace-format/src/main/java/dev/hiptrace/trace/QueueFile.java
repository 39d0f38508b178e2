package dev.hiptrace.trace;

import dev.hiptrace.trace.encoding.Excerpts;
import dev.hiptrace.trace.encoding.PartedFile;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The file of one queue, which may still grow. */
final class QueueFile implements Closeable {
  /** Its place in the trace's series, from 1. */
  final int number;

  private final PartedFile bytes;
  private final boolean ownsBytes;
  private final Excerpts excerpts;
  private long endBytes = Long.MAX_VALUE;

  private QueueFile(int number, PartedFile bytes, boolean ownsBytes) {
    this.number = number;
    this.bytes = bytes;
    this.ownsBytes = ownsBytes;
    excerpts = new Excerpts(bytes);
  }

  /** Returns null if the queue has no file yet, or none any more. */
  static @Nullable QueueFile open(Path folder, int number) throws IOException {
    try {
      Optional<Path> file = find(folder);
      return file.isPresent() ? new QueueFile(number, new PartedFile(file.get()), true) : null;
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
          .filter(file -> Excerpts.FILE_NAME.matcher(String.valueOf(file.getFileName())).matches())
          .filter(Files::isRegularFile)
          .min(Comparator.comparingInt(file -> file.toString().length()));
    } catch (NoSuchFileException | NotDirectoryException none) {
      return Optional.empty();
    }
  }

  /** Leaves out whatever is appended from now on. */
  void stopGrowing() throws IOException {
    while (next() != null) {}
    endBytes = excerpts.positionBytes();
  }

  /** Another reader of the same bytes, which works for as long as this one is open. */
  QueueFile fromTheStart() {
    QueueFile again = new QueueFile(number, bytes, false);
    again.endBytes = endBytes;
    return again;
  }

  /** Returns the next excerpt, valid until the next call, or null if there is none for now. */
  @Nullable ByteBuffer next() throws IOException {
    return excerpts.positionBytes() < endBytes ? excerpts.next() : null;
  }

  @Override
  public void close() throws IOException {
    if (ownsBytes) {
      bytes.close();
    }
  }
}
