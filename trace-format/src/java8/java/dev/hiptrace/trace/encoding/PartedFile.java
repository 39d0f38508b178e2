package dev.hiptrace.trace.encoding;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.ReadableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A file that may be stored in parts, as it is in a copy on a file system that cannot append. The
 * first part has the file's name, and each other part adds a dot and the offset at which it begins.
 */
public final class PartedFile implements ReadableByteChannel, Excerpts.Source {
  private final Path first;
  private FileChannel part;
  private long partBeginBytes;
  private long positionBytes;

  public PartedFile(Path first) throws IOException {
    this.first = first;
    part = FileChannel.open(first);
  }

  public static String partName(String fileName, long beginBytes) {
    return beginBytes == 0 ? fileName : fileName + "." + beginBytes;
  }

  public PartedFile position(long bytes) {
    positionBytes = bytes;
    return this;
  }

  @Override
  public boolean fill(ByteBuffer into, long atBytes) throws IOException {
    positionBytes = atBytes;
    while (into.hasRemaining() && read(into) > 0) {}
    return !into.hasRemaining();
  }

  @Override
  public int read(ByteBuffer into) throws IOException {
    if (positionBytes < partBeginBytes) {
      openPart(0);
    }
    int count = part.read(into, positionBytes - partBeginBytes);
    while (count < 0 && openNextPart()) {
      count = part.read(into, positionBytes - partBeginBytes);
    }
    positionBytes += Math.max(0, count);
    return count;
  }

  private boolean openNextPart() throws IOException {
    long endBytes = partBeginBytes + part.size();
    if (endBytes == partBeginBytes
        || endBytes > positionBytes
        || !Files.isRegularFile(partAt(endBytes))) {
      return false;
    }
    openPart(endBytes);
    return true;
  }

  private void openPart(long beginBytes) throws IOException {
    part.close();
    part = FileChannel.open(partAt(beginBytes));
    partBeginBytes = beginBytes;
  }

  private Path partAt(long beginBytes) {
    return first.resolveSibling(partName(String.valueOf(first.getFileName()), beginBytes));
  }

  @Override
  public boolean isOpen() {
    return part.isOpen();
  }

  @Override
  public void close() throws IOException {
    part.close();
  }
}
