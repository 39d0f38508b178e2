package dev.hiptrace.it;

import static dev.hiptrace.it.programs.CountedRanges.LAYERS;
import static dev.hiptrace.it.programs.CountedRanges.PASSES;
import static dev.hiptrace.it.programs.CountedRanges.REQUESTS_FOR_A_LAUNCH;
import static dev.hiptrace.it.programs.CountedRanges.operator;
import static dev.hiptrace.it.programs.CountedRanges.request;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.hiptrace.it.cuda.Sdk;
import dev.hiptrace.it.harness.App;
import dev.hiptrace.it.harness.Build;
import dev.hiptrace.it.harness.Recorded;
import dev.hiptrace.it.programs.CountedRanges;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.Lost;
import dev.hiptrace.trace.Notice;
import dev.hiptrace.trace.TimedRange;
import dev.hiptrace.trace.Trace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Ranges whose names differ only in a counter. */
class CountedRangesTest {
  @TempDir Path folder;

  private record Row(long count, long ops) {}

  @ParameterizedTest
  @CsvSource({"api, 1000000", "roctx, 50000", "nvtx, 50000"})
  void moreNamesThanTheTableHoldsStayWholeAndShareRows(String origin, int requests)
      throws IOException {
    program(origin, requests).options("overflow=wait").run().succeeded();

    AtomicInteger ranges = new AtomicInteger();
    List<String> notices = new ArrayList<>();
    Trace.find(folder)
        .getFirst()
        .scan(
            record -> {
              switch (record) {
                case TimedRange range when !range.automatic() && ranges.get() < 2 * requests -> {
                  int i = ranges.getAndIncrement();
                  assertThat(range.name()).isEqualTo(i % 2 == 0 ? operator(i / 2) : request(i / 2));
                }
                case Notice notice -> notices.add(notice.text());
                case Lost lost -> notices.add("lost: " + lost.cause());
                default -> {}
              }
            });

    assertThat(ranges).hasValue(2 * requests);
    assertThat(notices).singleElement().asString().contains("differ only in a counter");
    assertThat(rows()).isEqualTo(expectedRows(requests));
  }

  @Test
  void fewNamesAreListedWholeByTheirWorkAndStillShareRows() throws IOException {
    int requests = 10 * REQUESTS_FOR_A_LAUNCH;
    Recorded run = program("api", requests).trace();

    List<List<String>> nestings = run.kernels().stream().map(GpuOp::ranges).toList();
    for (int i = 0; i < requests; i += REQUESTS_FOR_A_LAUNCH) {
      assertThat(nestings).contains(List.of(request(i), operator(i)));
    }
    assertThat(run.notices()).isEmpty();
    assertThat(rows()).isEqualTo(expectedRows(requests));
  }

  private App program(String origin, int requests) {
    return switch (origin) {
      case "roctx" -> App.of(folder, CountedRanges.class, requests, "libroctx64.so", origin);
      case "nvtx" -> {
        Path library = Sdk.release("13.2").resolve("lib/libnvtx3interop.so.1");
        yield App.of(folder, CountedRanges.class, requests, library, origin);
      }
      default -> App.of(folder, CountedRanges.class, requests);
    };
  }

  private static Map<String, Row> expectedRows(int requests) {
    Row counted = new Row(requests, requests / REQUESTS_FOR_A_LAUNCH);
    Row half = new Row(LAYERS * PASSES / 2, LAYERS * PASSES / 2);
    Map<String, Row> rows =
        new HashMap<>(
            Map.of("fc1 request *", counted, "aten::mm", counted, "conv2d", half, "conv3d", half));
    for (int layer = 1; layer <= LAYERS; layer++) {
      rows.put("layer " + layer, new Row(PASSES, PASSES));
    }
    return rows;
  }

  private Map<String, Row> rows() throws IOException {
    String summary = Build.hiptrace("summary", "--format", "json", folder).succeeded().stdout();
    Map<String, Row> rows = new HashMap<>();
    for (JsonNode row : new ObjectMapper().readTree(summary).get("ranges")) {
      if (!row.get("automatic").asBoolean()) {
        rows.put(
            row.get("name").asText(),
            new Row(row.get("count").asLong(), row.at("/cost/ops").asLong()));
      }
    }
    return rows;
  }
}
