package dev.hiptrace.replay;

import static dev.hiptrace.replay.Recording.CALL_NS;
import static dev.hiptrace.replay.Recording.MIB;
import static dev.hiptrace.replay.Recording.MS;
import static dev.hiptrace.replay.Recording.US;
import static dev.hiptrace.trace.Direction.DEVICE_TO_HOST;
import static dev.hiptrace.trace.Direction.HOST_TO_DEVICE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import dev.hiptrace.trace.encoding.Flag;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A finding's stake is what its fix would save, and one problem is one finding. */
class StakesTest {
  private static final String TENSOR = "org.bytedeco.pytorch.Tensor.add:1";

  @TempDir Path folder;

  private void record(long pid, Consumer<Recording> program) throws IOException {
    try (Recording app = new Recording(folder.resolve("jvm" + pid), pid)) {
      program.accept(app);
    }
  }

  private List<JsonNode> findings() {
    return Output.ok("findings", "--format", "json", folder)
        .json()
        .get("findings")
        .valueStream()
        .toList();
  }

  private JsonNode only(String rule) {
    List<JsonNode> found =
        findings().stream().filter(one -> one.get("rule").asText().equals(rule)).toList();
    assertThat(found).hasSize(1);
    return found.getFirst();
  }

  private long stakeNs(String rule) {
    return only(rule).get("timeNs").asLong();
  }

  private static void repeat(int times, Runnable step) {
    IntStream.range(0, times).forEach(_ -> step.run());
  }

  @ParameterizedTest
  @CsvSource({
    "tiny-copies, 1000, 41",
    "synchronous-copy, 1000000, 140",
    "pageable-copy, 1000000, 390"
  })
  void aCopysWaitForAKernelIsNotAtStake(String rule, long bytes, long eachUs) throws IOException {
    Flag memory = rule.equals("pageable-copy") ? Flag.PAGEABLE : Flag.PINNED;
    record(
        1,
        app ->
            repeat(
                200,
                () -> {
                  app.at("app.Main.main:3").launch("k", 10 * MS);
                  app.at("app.Main.main:4").copy(DEVICE_TO_HOST, bytes, memory, false);
                }));

    assertThat(stakeNs(rule)).isCloseTo(200 * eachUs * US, withinPercentage(5));
    assertThat(only(rule).get("evidence").asText()).contains("waited for earlier work");
  }

  @Test
  void aCopyOnAnIdleGpuHasAllOfItsTimeAtStake() throws IOException {
    record(1, app -> repeat(20, () -> app.copy(HOST_TO_DEVICE, 10_000_000, Flag.PAGEABLE, false)));

    assertThat(stakeNs("pageable-copy")).isEqualTo(20 * (MS + CALL_NS));
    assertThat(only("pageable-copy").get("evidence").asText()).doesNotContain("earlier work");
  }

  @Test
  void aSyncsStakeLacksTheRuntimesSetUpAndTheThreadsOwnWork() throws IOException {
    record(
        1,
        app -> {
          for (int i = 0; i < 25; i++) {
            app.at("app.Main.main:3").launch("k", MS);
            app.pass(3 * MS);
            app.at("app.Main.main:4")
                .call("hipDeviceSynchronize sync", i == 0 ? 200 * MS : 8 * US, _ -> {});
          }
        });

    assertThat(stakeNs("sync-per-launch")).isEqualTo(25 * (CALL_NS + 8 * US));
  }

  @ParameterizedTest
  @CsvSource({"0, 2000", "100, 500"})
  void tinyLaunchesBehindOtherWorkCostOnlyTheirKernelsTime(long queuedMs, long eachNs)
      throws IOException {
    record(
        1,
        app -> {
          app.at("app.Main.main:3").launch("long", queuedMs * MS);
          repeat(1000, () -> app.at("app.Main.main:4").launch("tiny", 500));
        });

    assertThat(stakeNs("tiny-launches")).isEqualTo(1000 * eachNs);
  }

  @Test
  void startUpIsOneFindingThatComesLastAndHidesNoSteadyGap() throws IOException {
    record(
        1,
        app -> {
          app.at("app.Main.main:3").launch("fill", MS);
          for (int step = 0; step < 20; step++) {
            for (int layer = 10; layer < 14; layer++) {
              app.pass(step == 0 ? 2000 * MS : layer == 10 ? 10 * MS : 0);
              app.at("app.Main.step:" + layer).launch("k", US);
            }
          }
        });

    assertThat(findings())
        .extracting(
            one -> one.get("rule").asText(),
            one -> one.has("startUp"),
            one -> Math.round(one.get("timeNs").asDouble() / (10 * MS)))
        .containsExactly(tuple("idle-host", false, 20L), tuple("idle-host", true, 799L));
    assertThat(findings().getFirst().get("caller").asText()).isEqualTo("app.Main.step:10");
  }

  @Test
  void oneLineInSeveralJvmsIsOneFinding() throws IOException {
    record(1, app -> app.at("app.Main.main:3").malloc(MIB));
    record(2, app -> app.at("app.Main.main:3").malloc(4 * MIB));
    record(3, app -> app.at("app.Main.main:9").malloc(2 * MIB));

    assertThat(findings())
        .extracting(
            one -> one.get("process").asText(),
            one -> one.path("processes").size(),
            one -> one.get("bytes").asLong())
        .containsExactly(tuple("2", 2, 5 * MIB), tuple("3", 0, 2 * MIB));
    assertThat(Output.ok("findings", folder).out())
        .contains("app.Main.main:3 in process 2 and 1 other\n");
  }

  @Test
  void reloadsOnSeveralDevicesAreOneFindingThatLeavesOneLoadForEach() throws IOException {
    record(
        1,
        app ->
            IntStream.range(0, 20)
                .forEach(
                    i ->
                        app.device(i % 2)
                            .create("hipModuleLoadData module_load *handle:module", 0)));

    assertThat(stakeNs("repeated-module-load")).isEqualTo(18 * CALL_NS);
  }

  @Test
  void aModelsTinyOperatorsAreOneFindingWithAdviceForItsUser() throws IOException {
    record(
        1,
        app ->
            repeat(
                600,
                () -> {
                  app.at(app.trace.path("app.Model.forward:10", TENSOR)).launch("add", US);
                  app.at(app.trace.path("app.Model.forward:11", TENSOR)).launch("add", US);
                }));

    assertThat(only("tiny-launches").get("related").findValuesAsText("caller"))
        .containsExactlyInAnyOrder("app.Model.forward:10", "app.Model.forward:11");
    assertThat(Output.ok("findings", folder).out())
        .contains("app.Model.forward:11: 600 tiny kernels", "larger batches");
  }

  @ParameterizedTest
  @CsvSource({TENSOR + ", pin_memory", "jcuda.runtime.JCuda.cudaMemcpy:1, hipHostMalloc"})
  void onlyThoseWhoMakeTheCallsAreToldToChangeThem(String library, String advice)
      throws IOException {
    record(
        1,
        app ->
            app.at(app.trace.path("app.Main.main:3", library))
                .copy(HOST_TO_DEVICE, 512 * MIB, Flag.PAGEABLE, false));

    assertThat(only("pageable-copy").get("advice").asText()).contains(advice);
  }
}
