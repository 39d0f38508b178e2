package dev.hiptrace.replay;

import static dev.hiptrace.replay.Recording.MIB;
import static dev.hiptrace.replay.Recording.MS;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.hiptrace.trace.encoding.StatusWord;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.ObjIntConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Memory that is still held at the end is growth, a leak or a pool. */
class LeftoversTest {
  private static final String TENSOR = "org.bytedeco.pytorch.Tensor.add:1";

  @TempDir Path folder;

  /** Each step is followed by a kernel, and a wait for it. */
  private List<JsonNode> findings(int steps, long stepMs, ObjIntConsumer<Recording> step)
      throws IOException {
    try (Recording app = new Recording(folder)) {
      for (int i = 0; i < steps; i++) {
        step.accept(app.at("app.Main.main:3"), i);
        app.at("app.Main.main:4").launch("k", stepMs * MS);
        app.sync();
      }
    }
    return Output.ok("findings", "--format", "json", folder)
        .json()
        .get("findings")
        .valueStream()
        .filter(one -> !rule(one).equals("sync-per-launch"))
        .toList();
  }

  private static String rule(JsonNode finding) {
    return finding.get("rule").asText();
  }

  private static void growPool(Recording app, int line) {
    app.at(app.trace.path("app.Model.forward:" + line, TENSOR)).malloc(2 * MIB);
  }

  @Test
  void aSiteThatGrowsOutranksALargerLeak() throws IOException {
    List<JsonNode> findings =
        findings(
            1000,
            10,
            (app, step) -> {
              app.malloc(1024);
              if (step == 0) {
                app.at("app.Main.main:2").malloc(512 * MIB);
              }
            });

    assertThat(findings)
        .extracting(one -> rule(one) + " " + one.get("caller").asText() + " " + one.get("bytes"))
        .containsExactly(
            "growing-memory app.Main.main:3 1024000",
            "leaked-buffer app.Main.main:2 " + 512 * MIB,
            "leaked-buffer app.Main.main:3 1024000");
    assertThat(findings.getFirst().get("evidence").asText()).contains("100 KiB more each second");
  }

  @ParameterizedTest
  @CsvSource({"100, 21, true", "99, 100, false", "190, 10, false"})
  void growthTakesAHundredAllocationsAndTwoSeconds(int steps, long stepMs, boolean grows)
      throws IOException {
    assertThat(findings(steps, stepMs, (app, _) -> app.malloc(1)))
        .extracting(LeftoversTest::rule)
        .isEqualTo(grows ? List.of("growing-memory", "leaked-buffer") : List.of("leaked-buffer"));
  }

  @Test
  void growthNeedsNoExit() throws IOException {
    List<JsonNode> findings =
        findings(
            300,
            10,
            (app, _) -> {
              app.malloc(MIB);
              app.trace.status(StatusWord.ENDED, 0);
            });

    assertThat(findings).extracting(LeftoversTest::rule).containsExactly("growing-memory");
  }

  @ParameterizedTest
  @CsvSource({"1, false", "32, true"})
  void manyStreamsMadeAtOnceMayBeALibrarysPool(int streams, boolean doubted) throws IOException {
    List<JsonNode> findings =
        findings(
            streams, 1, (app, _) -> app.create("hipStreamCreate stream_create *handle:stream", 0));

    assertThat(findings).extracting(LeftoversTest::rule).containsExactly("leaked-stream");
    assertThat(findings.getFirst().get("advice").asText().contains("pool")).isEqualTo(doubted);
  }

  @Test
  void aCacheOfFixedSizeDoesNotGrow() throws IOException {
    Deque<Long> cache = new ArrayDeque<>();
    List<JsonNode> findings =
        findings(
            1000,
            10,
            (app, _) -> {
              cache.add(app.malloc(MIB));
              if (cache.size() > 300) {
                app.free(cache.remove());
              }
            });

    assertThat(findings)
        .extracting(LeftoversTest::rule)
        .containsExactlyInAnyOrder("leaked-buffer", "allocation-churn");
  }

  @Test
  void aPoolThatLevelsOffIsOneFinding() throws IOException {
    List<JsonNode> findings =
        findings(
            1000,
            10,
            (app, step) -> {
              if (step < 300) {
                growPool(app, 10 + step % 20);
              }
            });

    assertThat(findings).extracting(LeftoversTest::rule).containsExactly("framework-pool");
    assertThat(findings.getFirst().get("bytes").asLong()).isEqualTo(600 * MIB);
    assertThat(findings.getFirst().get("evidence").asText()).contains("levelled off", "real owner");
  }

  @Test
  void aPoolThatGrowsFromManyLinesIsOneGrowth() throws IOException {
    List<JsonNode> findings = findings(300, 10, (app, step) -> growPool(app, 10 + step % 20));

    assertThat(findings).extracting(LeftoversTest::rule).containsExactly("growing-memory");
    assertThat(findings.getFirst().get("bytes").asLong()).isEqualTo(600 * MIB);
    assertThat(findings.getFirst().get("evidence").asText()).contains("real owner");
  }

  @Test
  void aShortTraceDoesNotSayThatAPoolLevelledOff() throws IOException {
    assertThat(findings(10, 10, (app, _) -> growPool(app, 10)))
        .singleElement()
        .extracting(one -> one.get("advice").asText())
        .isEqualTo("Trace for longer, to see whether it levels off.");
  }
}
