package dev.hiptrace.agent.session;

import static java.util.Objects.requireNonNull;

import dev.hiptrace.agent.probe.ProbeLibrary;
import dev.hiptrace.trace.encoding.Layout;
import dev.hiptrace.trace.encoding.Piece;
import dev.hiptrace.trace.encoding.QueueWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** The trace's series of Chronicle queues, of which the oldest go to keep it within its size. */
final class Queues {
  private static final int QUEUES_KEPT = 8;

  /** Chronicle's index, and the mapped block past the end of a queue. */
  private static final long OVERHEAD_BYTES = 3 << 19;

  private record Closed(int number, long sizeBytes) {}

  private final Path folder;
  private final long maxBytes;
  private final long queueBytes;
  private final Deque<Closed> older = new ArrayDeque<>();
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
    QueueWriter last = writer;
    if (last != null) {
      older.addLast(new Closed(number, last.sizeBytes() + OVERHEAD_BYTES));
      writer = null;
      last.close();
    }
    long otherBytes =
        queueBytes + OVERHEAD_BYTES + Files.size(folder.resolve(Layout.DEFINITIONS_FILE));
    // One stays whatever its size: until the next has begun, only its header counts what has gone.
    while (older.size() > 1
        && otherBytes + older.stream().mapToLong(Closed::sizeBytes).sum() > maxBytes) {
      TraceFolder.delete(Layout.queueFolder(folder, older.removeFirst().number()));
    }
    Path next = ProbeLibrary.createPrivateFolder(Layout.queueFolder(folder, ++number));
    writer = new QueueWriter(next, earlierRecords, new CRC32C());
    freshBytes = 0;
  }

  void append(Piece piece) throws IOException {
    freshBytes += Piece.HEADER_BYTES + piece.records().remaining();
    repeat(piece);
  }

  /** Appends what an earlier queue has too. */
  void repeat(Piece piece) throws IOException {
    requireNonNull(writer).append(piece);
  }
}
