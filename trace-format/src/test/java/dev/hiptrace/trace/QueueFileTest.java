package dev.hiptrace.trace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.trace.encoding.Layout;
import dev.hiptrace.trace.encoding.Piece;
import dev.hiptrace.trace.encoding.QueueWriter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.zip.CRC32C;
import net.openhft.chronicle.queue.ChronicleQueue;
import net.openhft.chronicle.queue.ExcerptTailer;
import net.openhft.chronicle.wire.DocumentContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class QueueFileTest {
  @TempDir Path folder;

  @Test
  void chroniclesOwnTailerReadsTheSameExcerpts() throws IOException {
    // Enough for several of Chronicle's blocks and index pages.
    Random random = new Random(1);
    List<ByteBuffer> written = new ArrayList<>(List.of(ByteBuffer.allocate(0)));
    try (QueueWriter writer = new QueueWriter(folder, 0, new CRC32C())) {
      for (int i = 0; i < 3000; i++) {
        byte[] records =
            new byte
                [(Layout.CHUNK_BYTES - Layout.CHUNK_HEADER_BYTES - random.nextInt(4))
                    >> random.nextInt(17)];
        random.nextBytes(records);
        writer.append(new Piece(0, i, 0, ByteBuffer.wrap(records)));
        written.add(ByteBuffer.wrap(records));
      }
    }
    assertThat(folder.toFile().list()).hasSize(2);

    try (QueueFile ours = QueueFile.open(folder, 1);
        ChronicleQueue queue = ChronicleQueue.singleBuilder(folder).build();
        ExcerptTailer theirs = queue.createTailer()) {
      for (ByteBuffer records : written) {
        try (DocumentContext document = theirs.readingDocument()) {
          ByteBuffer excerpt = ours.next();
          assertThat(excerpt).isEqualTo(ByteBuffer.wrap(document.wire().bytes().toByteArray()));
          assertThat(Piece.readFrom(excerpt, new CRC32C()).records()).isEqualTo(records);
        }
      }
      assertThat(ours.next()).isNull();
      assertThat(theirs.readingDocument().isPresent()).isFalse();
    }
  }
}
