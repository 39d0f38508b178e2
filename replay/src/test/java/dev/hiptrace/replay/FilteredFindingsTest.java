package dev.hiptrace.replay;

import static dev.hiptrace.replay.Recording.MIB;
import static dev.hiptrace.replay.Recording.MS;
import static dev.hiptrace.replay.Recording.US;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.hiptrace.trace.Direction;
import dev.hiptrace.trace.encoding.Field;
import dev.hiptrace.trace.encoding.Flag;
import dev.hiptrace.trace.encoding.StatusWord;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A filter chooses among faults, and makes none by hiding the records that answer them. */
class FilteredFindingsTest {
  @TempDir Path folder;

  private JsonNode findings(String options) {
    Stream<String> words = Stream.of(("findings --format json " + options).split(" +", 0));
    return Output.ok(Stream.concat(words, Stream.of(folder)).toArray()).json();
  }

  /** Request a is healthy, but only with the free and the kernels that are not its own. */
  private static void twoRequests(Recording app) {
    app.trace.context("request", "a");
    long buffer = app.at("app.A.load:1").malloc(MIB);
    for (int i = 0; i < 25; i++) {
      app.trace.context("request", "a");
      app.at("app.A.step:2").launch("small", 100 * US);
      app.trace.context("request", "shared");
      app.at("app.Shared.step:3").launch("large", 20 * MS);
      app.trace.context("request", "a");
      app.at("app.A.step:4").sync();
    }
    app.trace.context("request", "b");
    app.thread(2, "other").free(buffer);
    app.at("app.B.load:5").malloc(MIB);
    app.at("app.B.load:6").call("hipSetDevice other", US, call -> call[Field.CALL_RESULT] = 101);
    for (int i = 0; i < 25; i++) {
      app.at("app.B.step:7").launch("lone", 100 * US);
      app.at("app.B.step:8").sync();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "'', failed-call leaked-buffer sync-per-launch",
    "--context request=b, failed-call leaked-buffer sync-per-launch",
    "--context request=a, ''",
    "--thread main, ''",
    "--to 400ms, ''",
    "--kernel small, ''",
    "--kernel lone, sync-per-launch",
    "--range B.load, failed-call leaked-buffer",
    "--device 1, ''"
  })
  void keepsTheFaultsOfWhatPasses(String options, String rules) throws IOException {
    try (Recording app = new Recording(folder)) {
      twoRequests(app);
    }
    JsonNode answer = findings(options);

    assertThat(answer.findValuesAsText("rule").stream().sorted().collect(joining(" ")))
        .isEqualTo(rules);
    assertThat(answer.get("caveats").toString().contains("Filtered")).isEqualTo(!options.isEmpty());
  }

  @Test
  void loadingWeightsIsStartUpAndStaysSoUnderAFilter() throws IOException {
    try (Recording app = new Recording(folder)) {
      for (int i = 0; i < 20; i++) {
        app.at("app.Model.load:1").copy(Direction.HOST_TO_DEVICE, 50 * MIB, Flag.PAGEABLE, false);
      }
      for (int i = 0; i < 15; i++) {
        app.at("app.Model.step:2").copy(Direction.HOST_TO_DEVICE, MIB, Flag.PAGEABLE, false);
        app.at("app.Model.step:3").launch("step", 20 * MS);
      }
    }
    assertThat(findings("").get("findings"))
        .extracting(one -> one.get("caller").asText() + " " + one.has("startUp"))
        .containsExactly("app.Model.step:2 false", "app.Model.load:1 true");
    assertThat(findings("--range load").at("/findings/0/title").asText())
        .isEqualTo("Start-up: copies through pageable memory");
  }

  @Test
  void onlyAProcessThatDidNotExitIsSaidNotTo() throws IOException {
    for (int pid = 1; pid <= 2; pid++) {
      try (Recording app = new Recording(folder.resolve("jvm" + pid), pid)) {
        app.launch("step", MS);
        app.trace.status(StatusWord.ENDED, pid == 1 ? 1 : 0);
      }
    }
    assertThat(findings("").get("caveats"))
        .extracting(JsonNode::asText)
        .contains("Process 2: Leaks cannot be told: the process died.")
        .allMatch(caveat -> caveat.startsWith("Process 2: "));
    assertThat(findings("--process 1").get("caveats")).hasSize(1);
  }
}
