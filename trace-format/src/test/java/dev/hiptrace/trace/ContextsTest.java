package dev.hiptrace.trace;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.trace.encoding.Layout;
import dev.hiptrace.trace.encoding.Piece;
import dev.hiptrace.trace.encoding.RecordKind;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ContextsTest {
  @TempDir Path folder;

  private <T> List<T> read(Class<T> type) throws IOException {
    List<TraceRecord> records = new ArrayList<>();
    Trace.find(folder).getFirst().read(records::add);
    return records.stream().filter(type::isInstance).map(type::cast).toList();
  }

  @Test
  void aContextHoldsUntilTheNextAndKeepsItsOrder() throws IOException {
    try (TraceBuilder trace = new TraceBuilder(folder, 1)) {
      trace.add(RecordKind.MARK, trace.fields(1, 1, 0));
      trace.context("tenant", "Ünal", "request", "");
      trace.add(RecordKind.MARK, trace.fields(2, 2, 0));
      trace.ring(1);
      trace.span(trace.fields(2, 9, 0));
      trace.context();
      trace.add(RecordKind.MARK, trace.fields(3, 3, 0));
    }
    List<ThreadRecord> records = read(ThreadRecord.class);

    assertThat(records.get(0).context()).isEmpty();
    assertThat(records.get(1).context())
        .containsExactly(entry("tenant", "Ünal"), entry("request", ""));
    assertThat(records.get(2)).isInstanceOf(ContextSpan.class);
    assertThat(records.get(2).context()).isSameAs(records.get(1).context());
    assertThat(records.get(3).context()).isEmpty();
  }

  @Test
  void aQueueHasItsContextsAfterTheEarlierOnesHaveAgedOut() throws IOException {
    Random random = new Random(1);
    try (TraceBuilder trace = new TraceBuilder(folder, 1)) {
      for (int i = 0; i < 30_000; i++) {
        int request = i / 10 + random.nextInt(100);
        trace.context("request", Integer.toString(request));
        trace.add(RecordKind.MARK, trace.fields(request, request, 0));
        if (i == 20_000) {
          trace.startQueue();
        }
      }
    }
    TraceBuilder.deleteQueue(folder, 1);
    List<Mark> marks = read(Mark.class);

    assertThat(marks)
        .hasSizeBetween(10_000, 20_000)
        .allMatch(mark -> mark.context().equals(Map.of("request", "" + mark.beginNs())));
    assertThat(read(Lost.class).getFirst().count()).hasValue(30_000 - marks.size());
  }

  @Test
  void aContextThatTheChunkHasNotDefinedIsDamage() {
    for (int slot : new int[] {1, Layout.CONTEXT_SLOTS + 1}) {
      ByteBuffer bytes = ByteBuffer.wrap(new byte[] {2 * Layout.CONTEXT_KIND, (byte) slot});

      assertThat(
              new ChunkDecoder(new Contexts())
                  .decode(new Piece(0, 1, 0, bytes), (_, _, _, _) -> {}))
          .isFalse();
    }
  }
}
