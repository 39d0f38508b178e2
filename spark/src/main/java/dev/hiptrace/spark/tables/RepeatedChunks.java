package dev.hiptrace.spark.tables;

import dev.hiptrace.trace.encoding.Excerpts;
import dev.hiptrace.trace.encoding.Piece;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.Set;
import java.util.zip.CRC32C;

/**
 * A queue begins by repeating the chunks that are still being filled. So that tasks with a queue
 * each deliver every record once, a chunk belongs to the last queue that has it.
 */
final class RepeatedChunks {
  private record Chunk(int index, long sequence) {}

  private final Set<Chunk> chunks = new HashSet<>();
  private final CRC32C crc32c = new CRC32C();

  /**
   * Notes what a later queue repeats: whole chunks, in the order of their indexes. New chunks that
   * look the same do no harm, since no earlier queue has them.
   *
   * @return false if the queue may have repeated more, in excerpts that are damaged or missing
   */
  boolean readBeginningOf(Excerpts queue) throws IOException {
    boolean isWhole = true;
    int lastIndex = Integer.MIN_VALUE;
    for (ByteBuffer excerpt = queue.next(); excerpt != null; excerpt = queue.next()) {
      Piece piece = Piece.readFrom(excerpt, crc32c);
      if (piece == null) {
        isWhole = false;
      } else if (piece.offsetBytes() != 0 || piece.chunk() <= lastIndex) {
        return isWhole;
      } else {
        lastIndex = piece.chunk();
        chunks.add(new Chunk(piece.chunk(), piece.sequence()));
      }
    }
    return false;
  }

  boolean include(ByteBuffer excerpt) {
    Piece piece = chunks.isEmpty() ? null : Piece.readFrom(excerpt, crc32c);
    return piece != null && chunks.contains(new Chunk(piece.chunk(), piece.sequence()));
  }
}
