package dev.hiptrace.replay.schema;

import static org.assertj.core.api.Assertions.assertThat;

import com.carrotsearch.hppc.LongObjectHashMap;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.hiptrace.replay.Awkward;
import dev.hiptrace.replay.Recording;
import dev.hiptrace.replay.text.Bundled;
import dev.hiptrace.trace.Notice;
import dev.hiptrace.trace.Trace;
import dev.hiptrace.trace.TraceRecord;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SchemaTest {
  @TempDir Path folder;

  /** Uses nothing of the tests, so that it can be loaded beside the schema alone. */
  public static final class Reader {
    private Reader() {}

    static List<@Nullable Object[]> rows(Path folder, Table table, List<String> columns)
        throws IOException {
      List<@Nullable Object[]> rows = new ArrayList<>();
      Trace trace = Trace.find(folder).getFirst();
      TableScan.Input input = new TableScan.Input(trace, 7, 5, symbol -> "plain " + symbol);
      TableScan scan = new TableScan(input, table, columns, rows::add);
      trace.scan(scan);
      scan.finish();
      return rows;
    }

    public static String everything(Path folder) throws IOException {
      StringBuilder text = new StringBuilder();
      for (Table table : Schema.TABLES) {
        for (@Nullable Object[] row :
            rows(folder, table, table.columns().stream().map(Column::name).toList())) {
          text.append(table.name()).append(Arrays.toString(row)).append('\n');
        }
      }
      return text.toString();
    }
  }

  private static List<String> names(Table table) {
    return table.columns().stream().map(Column::name).toList();
  }

  @Test
  void releasedColumnsKeepTheirNamesAndPlaces() {
    assertThat(Bundled.text(SchemaTest.class, "released-columns.txt").lines())
        .hasSizeGreaterThan(10)
        .allSatisfy(
            line -> {
              String[] words = line.split(" ", -1);
              assertThat(names(Schema.named(words[0]).orElseThrow()))
                  .startsWith(Arrays.copyOfRange(words, 1, words.length));
            });
  }

  @Test
  void theManualNamesEveryTypeAndFieldOfJsonLines() throws IOException {
    String manual = Files.readString(Path.of("../docs/replay.md"));

    assertThat(Schema.TABLES)
        .filteredOn(table -> !List.of(Schema.PATHS, Schema.CAVEATS).contains(table))
        .allSatisfy(
            table -> {
              assertThat(manual).contains("| `" + table.objectType() + "` |");
              assertThat(table.fields())
                  .extracting(field -> "`" + field.fieldName() + "`")
                  .allMatch(manual::contains);
            });
  }

  @Test
  void everyKindOfRecordHasATableWithDistinctNames() {
    assertThat(Schema.TABLES.stream().<Class<?>>map(Table::rowClass))
        .containsAll(leaves(TraceRecord.class).filter(kind -> kind != Notice.class).toList());
    for (Table table : Schema.TABLES) {
      assertThat(names(table)).doesNotHaveDuplicates();
      assertThat(table.fields().stream().map(Column::fieldName)).doesNotHaveDuplicates();
    }
  }

  private static Stream<Class<?>> leaves(Class<?> type) {
    return type.isSealed()
        ? Stream.of(type.getPermittedSubclasses()).flatMap(SchemaTest::leaves)
        : Stream.of(type);
  }

  @Test
  void everyValueHasTheClassOfItsColumnsType() throws IOException {
    Awkward.recordNonsense(folder, 2);
    int values = 0;
    for (Table table : Schema.TABLES) {
      for (@Nullable Object[] row : Reader.rows(folder, table, names(table))) {
        for (int i = 0; i < row.length; i++) {
          Class<?> expected =
              switch (table.columns().get(i).type()) {
                case INTEGER, HANDLE -> Long.class;
                case REAL -> Double.class;
                case BOOLEAN -> Boolean.class;
                case TEXT, ARGUMENTS -> String.class;
                case TEXTS, INTEGERS -> List.class;
                case TEXT_MAP -> Map.class;
              };
          if (row[i] != null) {
            assertThat(row[i]).as(table.columns().get(i).name()).isInstanceOf(expected);
            values++;
          }
        }
      }
    }
    assertThat(values).isGreaterThan(10_000);
  }

  @Test
  void aScanGivesTheChosenColumnsAndNeedsNoLibraryOfTheCommand() throws Exception {
    try (Recording app = new Recording(folder).simulated()) {
      app.launch("_Z1kv", 100);
    }
    URL[] few =
        Stream.of(
                Schema.class,
                Trace.class,
                Reader.class,
                LongObjectHashMap.class,
                ObjectMapper.class,
                JsonFactory.class,
                JsonInclude.class)
            .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
            .toArray(URL[]::new);

    assertThat(Reader.rows(folder, Schema.OPS, List.of("end_ns", "process", "name", "bytes")))
        .containsExactly(new @Nullable Object[] {1_000_002_105L, 7L, "plain _Z1kv", null});
    try (URLClassLoader alone = new URLClassLoader(few, ClassLoader.getPlatformClassLoader())) {
      Object text =
          alone
              .loadClass(Reader.class.getName())
              .getMethod("everything", Path.class)
              .invoke(null, folder);
      assertThat(text)
          .asString()
          .contains("processes[7, 42", "devices[7, 0", "{\"stream\":0}", "caveats[The GPUs were")
          .containsPattern("paths\\[7, \\d+, app.Main.main:3, ");
    }
  }
}
