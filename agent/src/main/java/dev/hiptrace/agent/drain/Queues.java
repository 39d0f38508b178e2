package dev.hiptrace.agent.drain;

import static java.util.Objects.requireNonNull;

import dev.hiptrace.agent.jdk.PrivateFiles;
import dev.hiptrace.trace.encoding.Layout;
import dev.hiptrace.trace.encoding.Piece;
import dev.hiptrace.trace.encoding.QueueWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.zip.Checksum;
import org.jspecify.annotations.Nullable;

/** The trace's series of Chronicle queues, of which the oldest go to keep it within its size. */
public final class Queues implements PieceSink {
  private static final int QUEUES_KEPT = 8;

  /** Chronicle's index, and the mapped block past the end of a queue. */
  private static final long OVERHEAD_BYTES = 3 << 19;

  private final Path folder;
  private final long maxBytes;
  private final long queueBytes;
  private final Checksum checksum;

  /** The sizes of the closed queues that are left, oldest first. */
  private final Deque<Long> older = new ArrayDeque<>();

  private @Nullable QueueWriter writer;
  private int number;
  private long freshBytes;

  public Queues(Path folder, long maxBytes, Checksum crc32c) {
    checksum = crc32c;
    this.folder = folder;
    this.maxBytes = maxBytes;
    queueBytes = maxBytes / QUEUES_KEPT;
  }

  @Override
  public boolean needsNewQueue() {
    return writer == null || freshBytes >= queueBytes;
  }

  @Override
  public void startNext(long earlierRecords) throws IOException {
    QueueWriter last = writer;
    if (last != null) {
      older.addLast(last.sizeBytes() + OVERHEAD_BYTES);
      writer = null;
      last.close();
    }
    long otherBytes =
        queueBytes + OVERHEAD_BYTES + Files.size(folder.resolve(Layout.DEFINITIONS_FILE));
    // One stays whatever its size: until the next has begun, only its header counts what has gone.
    while (older.size() > 1
        && otherBytes + older.stream().mapToLong(Long::longValue).sum() > maxBytes) {
      PrivateFiles.deleteFolder(Layout.queueFolder(folder, number + 1 - older.size()));
      older.removeFirst();
    }
    Path next = PrivateFiles.createFolder(Layout.queueFolder(folder, ++number));
    writer = new QueueWriter(next, earlierRecords, checksum);
    freshBytes = 0;
  }

  @Override
  public void append(Piece piece) throws IOException {
    freshBytes += Piece.HEADER_BYTES + piece.records().remaining();
    repeat(piece);
  }

  @Override
  public void repeat(Piece piece) throws IOException {
    requireNonNull(writer).append(piece);
  }
}
