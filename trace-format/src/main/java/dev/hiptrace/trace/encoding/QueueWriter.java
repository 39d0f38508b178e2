package dev.hiptrace.trace.encoding;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import net.openhft.chronicle.bytes.Bytes;
import net.openhft.chronicle.queue.ExcerptAppender;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueue;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueueBuilder;
import net.openhft.chronicle.wire.DocumentContext;

/** Appends pieces to one Chronicle queue. One thread makes it, uses it and closes it. */
public final class QueueWriter implements AutoCloseable {
  /** Chronicle's default makes an empty trace look like 80 MiB. */
  private static final int BLOCK_BYTES = 1 << 20;

  private final SingleChronicleQueue queue;
  private final ExcerptAppender appender;
  private final byte[] excerptBytes = new byte[Piece.MAX_BYTES];
  private final ByteBuffer excerpt = ByteBuffer.wrap(excerptBytes).order(ByteOrder.LITTLE_ENDIAN);
  private long sizeBytes;

  /** Starts a queue that follows {@code earlierRecords} records which it will not repeat. */
  public QueueWriter(Path folder, long earlierRecords) {
    // A clock that stands still keeps Chronicle from rolling by time: a queue is one file.
    long nowMs = System.currentTimeMillis();
    queue =
        SingleChronicleQueueBuilder.binary(folder)
            .blockSize(BLOCK_BYTES)
            .timeProvider(() -> nowMs)
            .build();
    appender = queue.createAppender();
    append(new Piece(Piece.QUEUE_HEADER, earlierRecords, 0, Layout.buffer(0)));
  }

  /** When this returns, the piece survives the death of the process. */
  public void append(Piece piece) {
    piece.writeTo(excerpt);
    try (DocumentContext document = appender.writingDocument()) {
      Bytes<?> bytes = requireNonNull(document.wire()).bytes();
      bytes.write(excerptBytes, 0, excerpt.limit());
    }
    sizeBytes += Integer.BYTES + excerpt.limit();
  }

  public long sizeBytes() {
    return sizeBytes;
  }

  @Override
  public void close() {
    appender.close();
    queue.close();
  }
}
