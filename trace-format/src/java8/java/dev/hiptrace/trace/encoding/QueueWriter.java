package dev.hiptrace.trace.encoding;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.zip.Checksum;
import net.openhft.chronicle.bytes.Bytes;
import net.openhft.chronicle.queue.ExcerptAppender;
import net.openhft.chronicle.queue.RollCycles;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueue;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueueBuilder;
import net.openhft.chronicle.wire.DocumentContext;

/**
 * Appends pieces to one Chronicle queue. One thread makes it, uses it and closes it.
 *
 * <p>Chronicle maps sparse files, and touching a hole on a full disk raises SIGBUS, which the JVM
 * does not always survive. So its files are made here, and filled with zeros ahead of it.
 */
public final class QueueWriter implements AutoCloseable {
  /** Chronicle's default makes an empty trace look like 80 MiB. */
  private static final int BLOCK_BYTES = 1 << 20;

  private static final RollCycles CYCLE = RollCycles.FAST_DAILY;

  /** More than one append touches: an excerpt, and two pages of Chronicle's index. */
  private static final int LEAD_BYTES = 192 << 10;

  /** Left on the disk for the application, and for the notice that tracing has stopped. */
  private static final long SPARE_DISK_BYTES = 2 << 20;

  private static final byte[] ZEROS = new byte[64 << 10];

  private final File folder;
  private final RandomAccessFile file;
  private final SingleChronicleQueue queue;
  private final ExcerptAppender appender;
  private final byte[] excerptBytes = new byte[Piece.MAX_BYTES];
  private final ByteBuffer excerpt = ByteBuffer.wrap(excerptBytes).order(ByteOrder.LITTLE_ENDIAN);
  private final Checksum crc32c;
  private long sizeBytes;

  /**
   * Starts a queue that follows {@code earlierRecords} records which it will not repeat. The caller
   * gives the CRC-32C because Java 8 has none.
   */
  public QueueWriter(Path folder, long earlierRecords, Checksum crc32c) throws IOException {
    this.crc32c = crc32c;
    this.folder = folder.toFile();
    try (RandomAccessFile metadata =
        createPrivate(folder.resolve(SingleChronicleQueue.QUEUE_METADATA_FILE))) {
      fill(metadata, ZEROS.length);
    }
    // A clock that stands still keeps Chronicle from rolling by time: a queue is one file.
    Instant now = Instant.now();
    queue =
        SingleChronicleQueueBuilder.binary(folder)
            .rollCycle(CYCLE)
            .blockSize(BLOCK_BYTES)
            .timeProvider(now::toEpochMilli)
            .build();
    appender = queue.createAppender();
    String day =
        DateTimeFormatter.ofPattern(CYCLE.format(), Locale.ROOT)
            .format(now.atOffset(ZoneOffset.UTC));
    file = createPrivate(folder.resolve(day + SingleChronicleQueue.SUFFIX));
    append(new Piece(Piece.QUEUE_HEADER, earlierRecords, 0, Layout.buffer(0)));
  }

  /** When this returns, the piece survives the death of the process. */
  public void append(Piece piece) throws IOException {
    if (file.getFilePointer() < sizeBytes + LEAD_BYTES) {
      fill(file, sizeBytes + 2 * LEAD_BYTES);
    }
    piece.writeTo(excerpt, crc32c);
    try (DocumentContext document = appender.writingDocument()) {
      Bytes<?> bytes = requireNonNull(document.wire()).bytes();
      bytes.write(excerptBytes, 0, excerpt.limit());
      sizeBytes = bytes.writePosition();
    }
  }

  public long sizeBytes() {
    return sizeBytes;
  }

  private static RandomAccessFile createPrivate(Path path) throws IOException {
    Files.createFile(
        path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    return new RandomAccessFile(path.toFile(), "rw");
  }

  /** Goes on from where the last zeros ended, which Chronicle has not reached. */
  private void fill(RandomAccessFile out, long toBytes) throws IOException {
    if (folder.getUsableSpace() < SPARE_DISK_BYTES) {
      throw new IOException("its disk is full");
    }
    while (out.getFilePointer() < toBytes) {
      out.write(ZEROS);
    }
  }

  @Override
  public void close() throws IOException {
    appender.close();
    queue.close();
    file.close();
  }
}
