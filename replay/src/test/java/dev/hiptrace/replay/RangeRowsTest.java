package dev.hiptrace.replay;

import static dev.hiptrace.replay.Recording.US;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which ranges share a row of the summary. */
class RangeRowsTest {
  @TempDir Path folder;

  private record Row(long count, long gpuUs) {}

  /** Launches a kernel of one microsecond inside these ranges. */
  private static void work(Recording app, String... ranges) {
    long beginNs = app.now();
    app.inRanges(ranges).launch("k", US);
    app.inRanges();
    Stream.of(ranges).forEach(name -> app.range(name, beginNs));
  }

  private Map<String, Row> rows(String... options) {
    Stream<Object> command = Stream.of("summary", "--format", "json", folder);
    Map<String, Row> rows = new HashMap<>();
    for (JsonNode row :
        Output.ok(Stream.concat(command, Stream.of(options)).toArray()).json().get("ranges")) {
      rows.put(
          row.get("name").asText(),
          new Row(row.get("count").asLong(), row.at("/cost/gpuNs").asLong() / US));
    }
    return rows;
  }

  @Test
  void pyTorchsRangesHaveARowForEachOperatorHoweverFew() throws IOException {
    try (Recording app = new Recording(folder)) {
      work(app, "aten::linear, seq = 1, op_id = 1", "aten::mm, seq = 1, op_id = 2");
      work(app, "aten::mm, op_id = 3, sizes = [[8, 8], [8, 2]], input_op_ids = [(2,0), (0,-1)]");
      work(app, "AddBackward0, seq = 1, op_id = 4");
      work(app, "AddBackward1, seq = 2, op_id = 5");
    }

    assertThat(rows())
        .containsOnly(
            entry("aten::linear", new Row(1, 1)),
            entry("aten::mm", new Row(2, 2)),
            entry("AddBackward0", new Row(1, 1)),
            entry("AddBackward1", new Row(1, 1)));
    assertThat(rows("--range", "ATEN::mm"))
        .containsOnly(entry("aten::linear", new Row(0, 1)), entry("aten::mm", new Row(2, 2)));
  }

  @ParameterizedTest
  @CsvSource({
    "request %d, 33, 1, request *",
    "request %d, 1001, 2, request *",
    "fc1 step %d, 40, 1, fc1 step *",
    "batch%d, 40, 1, batch*",
    "%d: conv2d of 4, 40, 1, *: conv2d of *"
  })
  void namesThatDifferInACounterShareARow(String format, int names, int passes, String stem)
      throws IOException {
    record(format, names, passes);

    long count = (long) names * passes;
    assertThat(rows()).containsOnly(entry(stem, new Row(count, count)));
  }

  @ParameterizedTest
  @CsvSource({"layer %d, 32, 1", "layer %d, 1000, 2", "conv%dd, 40, 1", "a * fc%d, 40, 1"})
  void namesThatAreFewOrRecurOrHaveNoCounterStayApart(String format, int names, int passes)
      throws IOException {
    record(format, names, passes);

    assertThat(rows())
        .hasSize(names)
        .containsEntry(format.formatted(2), new Row(passes, passes))
        .containsEntry(format.formatted(3), new Row(passes, passes));
  }

  @Test
  void layersStayApartWhenAFilterLeavesOnlyTheirWork() throws IOException {
    record("layer %d", 48, 2);

    assertThat(rows("--kernel", "k")).hasSize(48).containsEntry("layer 2", new Row(0, 2));
  }

  @Test
  void workInsideTwoRangesOfOneRowCountsOnce() throws IOException {
    try (Recording app = new Recording(folder)) {
      for (int i = 0; i < 40; i += 2) {
        work(app, "task " + i, "task " + (i + 1));
      }
    }

    assertThat(rows()).containsOnly(entry("task *", new Row(40, 20)));
  }

  @Test
  void aStemThatTheAgentListedTakesInItsFewWholeNames() throws IOException {
    try (Recording app = new Recording(folder)) {
      work(app, "request 1");
      long beginNs = app.now();
      app.inRanges("request *").launch("k", US);
      app.inRanges().range("request 2", beginNs);
    }

    assertThat(rows()).containsOnly(entry("request *", new Row(2, 2)));
  }

  private void record(String format, int names, int passes) throws IOException {
    try (Recording app = new Recording(folder)) {
      for (int i = 0; i < names * passes; i++) {
        work(app, format.formatted(i % names));
      }
    }
  }
}
