package dev.hiptrace.spark.tables;

import dev.hiptrace.trace.encoding.Excerpts;
import dev.hiptrace.trace.encoding.PartedFile;
import java.io.BufferedInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.apache.hadoop.fs.ChecksumException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * Reads a {@link PartedFile} from a Hadoop file system, forwards only. It ends at a missing or
 * corrupt part, which the trace's counts then show. Any other failure may pass, and so is thrown.
 */
final class StoredFile extends InputStream implements Excerpts.Source {
  private static final int BUFFER_BYTES = 64 << 10;

  private final FileSystem files;
  private final Path first;
  private InputStream part = nullInputStream();
  private long partBeginBytes = -1;
  private long positionBytes;
  private long endBytes;

  StoredFile(FileSystem files, Path first, long maxBytes) {
    this.files = files;
    this.first = first;
    endBytes = maxBytes;
  }

  @Override
  @SuppressWarnings("ByteBufferBackingArray") // Excerpts has heap buffers.
  public boolean fill(ByteBuffer into, long atBytes) throws IOException {
    long gapBytes = atBytes - positionBytes;
    if (gapBytes < 0 || skip(gapBytes) < gapBytes) {
      return false;
    }
    int count = readNBytes(into.array(), into.position(), into.remaining());
    return !into.position(into.position() + count).hasRemaining();
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    while (positionBytes < endBytes) {
      try {
        int count = part.read(into, offset, (int) Math.min(length, endBytes - positionBytes));
        if (count >= 0) {
          positionBytes += count;
          return count;
        }
        openNextPart();
      } catch (FileNotFoundException | ChecksumException e) {
        endBytes = positionBytes;
      }
    }
    return length == 0 ? 0 : -1;
  }

  private void openNextPart() throws IOException {
    if (positionBytes == partBeginBytes) {
      endBytes = positionBytes;
      return;
    }
    part.close();
    Path next = new Path(first.getParent(), PartedFile.partName(first.getName(), positionBytes));
    part = new BufferedInputStream(files.open(next), BUFFER_BYTES);
    partBeginBytes = positionBytes;
  }

  @Override
  public void close() throws IOException {
    part.close();
  }
}
