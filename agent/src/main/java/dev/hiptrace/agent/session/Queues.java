package dev.hiptrace.agent.session;

import static java.util.Objects.requireNonNull;

import dev.hiptrace.agent.probe.ProbeLibrary;
import dev.hiptrace.trace.encoding.Layout;
import dev.hiptrace.trace.encoding.Piece;
import dev.hiptrace.trace.encoding.QueueWriter;
import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** The trace's series of Chronicle queues, of which the oldest go to keep it within its size. */
final class Queues {
  private static final int QUEUES_KEPT = 8;

  /** Chronicle maps a sparse file, so it must never meet a full disk. */
  private static final long SPARE_DISK_BYTES = 2 << 20;

  /** Chronicle's index, and the mapped block past the end of a queue. */
  private static final long OVERHEAD_BYTES = 3 << 19;

  private final Path folder;
  private final long maxBytes;
  private final long queueBytes;
  private final Deque<Long> olderSizes = new ArrayDeque<>();
  private @Nullable QueueWriter writer;
  private int number;
  private long freshBytes;

  Queues(Path folder, long maxBytes) {
    this.folder = folder;
    this.maxBytes = maxBytes;
    queueBytes = maxBytes / QUEUES_KEPT;
  }

  boolean needsNewQueue() {
    return writer == null || freshBytes >= queueBytes;
  }

  void startNext(long earlierRecords) throws IOException {
    if (writer != null) {
      olderSizes.addLast(writer.sizeBytes() + OVERHEAD_BYTES);
      writer.close();
    }
    long otherBytes =
        queueBytes + OVERHEAD_BYTES + Files.size(folder.resolve(Layout.DEFINITIONS_FILE));
    while (olderSizes.size() > 1
        && otherBytes + olderSizes.stream().mapToLong(size -> size).sum() > maxBytes) {
      TraceFolder.delete(Layout.queueFolder(folder, number - olderSizes.size() + 1));
      olderSizes.removeFirst();
    }
    checkDisk();
    Path next = ProbeLibrary.createPrivateFolder(Layout.queueFolder(folder, ++number));
    writer = new QueueWriter(next, earlierRecords);
    freshBytes = 0;
    try (DirectoryStream<Path> files = Files.newDirectoryStream(next)) {
      for (Path file : files) {
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
      }
    }
  }

  void append(Piece piece) throws IOException {
    freshBytes += Piece.HEADER_BYTES + piece.records().remaining();
    repeat(piece);
  }

  /** Appends what an earlier queue has too. */
  void repeat(Piece piece) throws IOException {
    checkDisk();
    requireNonNull(writer).append(piece);
  }

  private void checkDisk() throws IOException {
    File directory = folder.toFile();
    if (directory.getUsableSpace() < SPARE_DISK_BYTES) {
      throw new IOException(directory.exists() ? "its disk is full" : "it has been deleted");
    }
  }
}
