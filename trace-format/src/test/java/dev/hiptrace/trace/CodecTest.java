package dev.hiptrace.trace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.trace.encoding.Field;
import dev.hiptrace.trace.encoding.Layout;
import dev.hiptrace.trace.encoding.Piece;
import dev.hiptrace.trace.encoding.RecordKind;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Seeded properties of the record encoding. */
class CodecTest {
  @TempDir Path folder;

  private static long anyNumber(Random random) {
    return switch (random.nextInt(6)) {
      case 0 -> 0;
      case 1 -> Long.MIN_VALUE;
      case 2 -> Long.MAX_VALUE;
      default -> random.nextLong() >> random.nextInt(Long.SIZE);
    };
  }

  /** Writes calls of 40 functions, which share delta slots, and returns their fields. */
  private List<long[]> write(Random random, int count) throws IOException {
    List<long[]> written = new ArrayList<>();
    try (TraceBuilder trace = new TraceBuilder(folder, 1)) {
      long[] fields = new long[Layout.MAX_FIELDS];
      for (int i = 0; i < count; i++) {
        for (int changes = random.nextInt(Layout.MAX_FIELDS); changes > 0; changes--) {
          fields[random.nextInt(fields.length)] = anyNumber(random);
        }
        trace.call(trace.signature("function" + random.nextInt(40) + " other"), fields);
        written.add(fields.clone());
      }
    }
    return written;
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5})
  void anyFieldsComeBackAsTheyWere(int seed) throws IOException {
    List<long[]> written = write(new Random(seed), 5000);
    List<long[]> read = new ArrayList<>();
    Trace.find(folder).getFirst().read(record -> read.add(((ApiCall) record).fields));

    assertThat(read.toArray()).isEqualTo(written.toArray());
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5})
  void piecesThatRepeatEachOtherGiveEachRecordOnce(int seed) {
    Random random = new Random(seed);
    // Marks whose begin grows by one: the kind, the mask and the zigzag difference.
    byte[] mark = {(byte) (2 * RecordKind.MARK.ordinal()), 1, 2};
    ByteBuffer chunk = ByteBuffer.allocate(1000 * mark.length);
    while (chunk.hasRemaining()) {
      chunk.put(mark);
    }
    ChunkDecoder decoder = new ChunkDecoder(new Contexts());
    List<Long> begins = new ArrayList<>();
    while (begins.size() < 1000) {
      int from = random.nextInt(begins.size() + 1);
      int to = random.nextInt(from, Math.min(1000, begins.size() + 30) + 1);
      Piece piece =
          new Piece(
              0, 1, from * mark.length, chunk.slice(from * mark.length, (to - from) * mark.length));
      assertThat(decoder.decode(piece, (_, fields, _, _) -> begins.add(fields[Field.BEGIN_NS])))
          .isTrue();
    }
    assertThat(begins).isEqualTo(LongStream.rangeClosed(1, 1000).boxed().toList());
  }

  @Test
  void anyBytesAreDecodedOrRefusedWithoutAnException() {
    Random random = new Random(1);
    int refused = 0;
    for (int round = 0; round < 20_000; round++) {
      byte[] bytes = new byte[random.nextInt(200)];
      random.nextBytes(bytes);
      refused +=
          new ChunkDecoder(new Contexts())
                  .decode(new Piece(0, 1, 0, ByteBuffer.wrap(bytes)), (_, _, _, _) -> {})
              ? 0
              : 1;
    }
    assertThat(refused).isBetween(1, 19_999);
  }

  @Test
  void aPieceWithAnyOneBitFlippedIsRefused() {
    ByteBuffer excerpt = Layout.buffer(Piece.MAX_BYTES);
    new Piece(3, 4, 5, ByteBuffer.wrap(new byte[40])).writeTo(excerpt, new CRC32C());
    for (int bit = 0; bit < excerpt.limit() * 8; bit++) {
      byte intact = excerpt.get(bit / 8);
      assertThat(
              Piece.readFrom(
                  excerpt.put(bit / 8, (byte) (intact ^ (1 << (bit % 8)))), new CRC32C()))
          .isNull();
      assertThat(Piece.readFrom(excerpt.put(bit / 8, intact), new CRC32C())).isNotNull();
    }
  }
}
