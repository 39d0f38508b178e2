package dev.hiptrace.trace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hiptrace.trace.encoding.Layout;
import dev.hiptrace.trace.encoding.StatusWord;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DamageTest {
  @TempDir Path folder;

  @BeforeEach
  void unpack() throws IOException {
    StoredTrace.unpack(1, folder);
  }

  private List<TraceRecord> read() throws IOException {
    List<TraceRecord> records = new ArrayList<>();
    Trace.find(folder).getFirst().read(records::add);
    return records;
  }

  private static boolean warns(List<TraceRecord> records) {
    return records.stream()
        .anyMatch(record -> record instanceof Lost lost && lost.cause() == Lost.Cause.DAMAGED);
  }

  private static List<String> describe(List<TraceRecord> records) {
    return records.stream()
        .filter(ThreadRecord.class::isInstance)
        .map(ThreadRecord.class::cast)
        .map(
            record ->
                Arrays.toString(record.fields) + record.path() + record.thread() + record.ranges())
        .sorted()
        .toList();
  }

  private void overwrite(StatusWord word, long value) throws IOException {
    try (FileChannel status =
        FileChannel.open(folder.resolve("status"), StandardOpenOption.WRITE)) {
      status.write(Layout.buffer(Long.BYTES).putLong(0, value), word.offset());
    }
  }

  /** These files have checksums, so damage is either harmless or reported. */
  @ParameterizedTest
  @ValueSource(strings = {"definitions", StoredTrace.QUEUE})
  void damageNeverGoesUnnoticed(String name) throws IOException {
    // As after an orderly end, with nothing in the rings to make up for a queue.
    overwrite(StatusWord.ENDED, 1);
    Files.delete(folder.resolve("rings"));
    List<String> whole = describe(read());
    byte[] intact = Files.readAllBytes(folder.resolve(name));
    Random random = new Random(1);
    int warnings = 0;
    for (int round = 0; round < 300; round++) {
      Files.write(folder.resolve(name), intact);
      String done = StoredTrace.damage(folder.resolve(name), random);
      List<TraceRecord> records = read();
      if (warns(records)) {
        warnings++;
      } else {
        assertThat(describe(records)).as(done).isEqualTo(whole);
      }
    }
    assertThat(warnings).isPositive();
  }

  @ParameterizedTest
  @ValueSource(strings = {"definitions", "rings"})
  void anEmptyFileGivesAWarning(String name) throws IOException {
    Files.write(folder.resolve(name), new byte[0]);

    assertThat(warns(read())).isTrue();
  }

  @Test
  void aDeadProcesssTraceWithoutItsRingsGivesItsQueuesAndAWarning() throws IOException {
    Files.delete(folder.resolve("rings"));

    assertThat(warns(read())).isTrue();
    assertThat(read()).filteredOn(Mark.class::isInstance).hasSize(1);
  }

  @Test
  void halfADefinitionIsNoDamageAfterAKill() throws IOException {
    Files.write(folder.resolve("definitions"), new byte[7], StandardOpenOption.APPEND);

    assertThat(warns(read())).isFalse();
  }

  @Test
  void aNewerVersionIsRefusedByName() throws IOException {
    overwrite(StatusWord.VERSION, Layout.VERSION + 1);

    assertThatThrownBy(this::read)
        .isInstanceOf(TraceException.class)
        .hasMessageContaining("use a newer hiptrace");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 10, 5000})
  void aForeignStatusFileIsRefused(int length) throws IOException {
    Files.writeString(folder.resolve("status"), "x".repeat(length));

    assertThatThrownBy(this::read)
        .isInstanceOf(TraceException.class)
        .hasMessageContaining("is not a trace");
  }
}
