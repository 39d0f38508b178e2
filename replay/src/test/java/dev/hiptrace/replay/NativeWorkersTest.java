package dev.hiptrace.replay;

import static dev.hiptrace.replay.Recording.MIB;
import static dev.hiptrace.replay.Recording.MS;
import static dev.hiptrace.replay.Recording.US;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.hiptrace.trace.encoding.Flag;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NativeWorkersTest {
  @TempDir Path folder;
  @TempDir Path scratch;

  /** 3 ms forward, 6 ms backward on a worker, and 1 ms that has no certain owner. */
  private void recordTraining() throws IOException {
    try (Recording app = new Recording(folder)) {
      app.at("app.Main.step:10").launch("forward", 3 * MS);
      app.at("app.Main.step:11").worker("pt_autograd_0").launch("backward", 6 * MS);
      app.malloc(MIB);
      app.at(0).flag(Flag.FOR_WAITING_THREAD, false).flag(Flag.SEVERAL_WAITING_THREADS, true);
      app.launch("shared", MS);
      app.malloc(MIB);
    }
  }

  private List<String> rules() {
    return Output.ok("findings", "--format", "json", folder).json().findValuesAsText("rule");
  }

  @Test
  void aWorkersTimeIsUnderTheWaitingLineAndMarkedAsInferred() throws IOException {
    recordTraining();
    JsonNode summary = Output.ok("summary", "--format", "json", folder).json();

    assertThat(summary.at("/callers/0/caller").asText()).isEqualTo("app.Main.step:11");
    assertThat(summary.at("/callers/0/workerGpuNs").asLong()).isEqualTo(6 * MS);
    assertThat(summary.get("callTree").findValuesAsText("frame"))
        .startsWith("app.Main.step:11", "app.Hip.call:9", "(native worker, inferred)");
    assertThat(Output.ok("summary", folder).out())
        .contains(
            "Native workers (pt_autograd_0) have no Java stack",
            "Several Java threads could own some work",
            "by GPU time: 30.0% exact, 60.0% inferred for native workers, 10.0% that several Java threads could own.")
        .containsPattern("100.0% +app.Main.step:11\n")
        .contains("(several Java threads could own this)")
        .doesNotContain("stacks=all", "no Java path");
  }

  @Test
  void findingsRecordsAndFlameGraphsSayWhatIsInferred() throws IOException {
    recordTraining();
    String[] marks = {"(native worker, inferred)", "(several Java threads could own this)"};

    assertThat(Output.ok("findings", folder).out()).contains("at app.Main.step:11 " + marks[0]);
    assertThat(Output.ok("memory", folder).out()).contains(marks);
    assertThat(Output.ok("replay", folder).out()).contains(marks);
    assertThat(Output.report(folder, scratch).get("flameGraph").findValuesAsText("name"))
        .contains(marks);
    assertThat(Output.export("collapsed", folder, scratch)).content().contains(marks);
    assertThat(Output.export("csv", folder, scratch).resolve("42_java_ops.csv"))
        .content()
        .contains("forWaitingThread", "severalThreadsWaited");
    assertThat(Output.ok("replay", "--format", "jsonl", folder).lines("op"))
        .extracting(
            op ->
                op.get("thread").asText()
                    + " "
                    + op.has("forWaitingThread")
                    + " "
                    + op.has("severalThreadsWaited"))
        .containsExactly(
            "main false false", "pt_autograd_0 true false", "pt_autograd_0 false true");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void whatAWorkerKeepsIsNoLeakThoughItHasNoPath(boolean severalWaited) throws IOException {
    try (Recording app = new Recording(folder)) {
      app.at(0).worker("pt_autograd_0").flag(Flag.FOR_WAITING_THREAD, false);
      app.flag(Flag.SEVERAL_WAITING_THREADS, severalWaited).malloc(MIB);
    }
    assertThat(rules()).containsExactly("framework-pool");
  }

  @Test
  void theShareOfMissingPathsIsByGpuTime() throws IOException {
    try (Recording app = new Recording(folder)) {
      IntStream.range(0, 100).forEach(_ -> app.launch("small", 10 * US));
      app.at(0).launch("large", 9 * MS);
    }
    assertThat(Output.ok("summary", folder).out())
        .contains("by GPU time: 10.0% exact, 90.0% missing.");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aSyncIsAfterOneLaunchOnlyIfNoWorkerLaunchedInBetween(boolean between) throws IOException {
    try (Recording app = new Recording(folder)) {
      for (int step = 0; step < 30; step++) {
        app.mainThread().at("app.Main.step:10").launch("loss", 20 * US);
        if (!between) {
          app.at("app.Main.step:12").sync();
        }
        app.at("app.Main.step:11").worker("pt_autograd_0");
        IntStream.range(0, 5).forEach(_ -> app.launch("backward", 20 * US));
        app.mainThread().at("app.Main.step:12").sync();
      }
    }
    assertThat(rules()).isEqualTo(between ? List.of() : List.of("sync-per-launch"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aGapIsExplainedByTheWorkerAndItsJavaThreadTogether(boolean workerIsSlow) throws IOException {
    try (Recording app = new Recording(folder)) {
      for (int step = 0; step < 10; step++) {
        app.at("app.Main.step:10");
        (workerIsSlow ? app.worker("helper") : app.mainThread())
            .call("hipMemPrefetchAsync other", 30 * MS, _ -> {});
        app.at("app.Main.step:11");
        (workerIsSlow ? app.mainThread() : app.worker("helper")).launch("k", MS);
      }
    }
    assertThat(rules()).containsExactly("idle-runtime");
  }
}
