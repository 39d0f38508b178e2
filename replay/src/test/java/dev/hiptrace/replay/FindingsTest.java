package dev.hiptrace.replay;

import static dev.hiptrace.replay.Recording.MIB;
import static dev.hiptrace.replay.Recording.MS;
import static dev.hiptrace.replay.Recording.US;
import static dev.hiptrace.trace.Direction.DEVICE_TO_HOST;
import static dev.hiptrace.trace.Direction.HOST_TO_DEVICE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import dev.hiptrace.trace.JvmPause;
import dev.hiptrace.trace.encoding.DefinitionKind;
import dev.hiptrace.trace.encoding.Field;
import dev.hiptrace.trace.encoding.Flag;
import dev.hiptrace.trace.encoding.StatusWord;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The rules' arithmetic and their silences. The it-tests module runs them on real programs. */
class FindingsTest {
  @TempDir Path folder;

  private List<JsonNode> findings(Consumer<Recording> program) throws IOException {
    try (Recording app = new Recording(folder)) {
      program.accept(app);
    }
    return Output.ok("findings", "--format", "json", folder)
        .json()
        .get("findings")
        .valueStream()
        .toList();
  }

  private List<String> rules(Consumer<Recording> program) throws IOException {
    return findings(program).stream().map(finding -> finding.get("rule").asText()).toList();
  }

  private static void repeat(int times, Runnable step) {
    IntStream.range(0, times).forEach(_ -> step.run());
  }

  /** Each gap is what {@code between} takes, and the 2 us of the next launch. */
  private static Consumer<Recording> idleDuring(Consumer<Recording> between) {
    return app ->
        repeat(
            6,
            () -> {
              app.at("app.Main.main:20").launch("k", MS);
              app.at("app.Main.main:21").sync();
              between.accept(app);
            });
  }

  static Stream<Object[]> idleCauses() {
    Map<String, Consumer<Recording>> causes =
        Map.of(
            "idle-host", app -> app.pass(50 * MS),
            "idle-gc", app -> app.jvmPause(JvmPause.Cause.GC, 50 * MS),
            "idle-safepoint", app -> app.jvmPause(JvmPause.Cause.SAFEPOINT, 50 * MS),
            "idle-lock", app -> app.jvmPause(JvmPause.Cause.MONITOR, 50 * MS),
            "idle-sync", app -> app.call("hipEventSynchronize sync", 50 * MS, _ -> {}),
            "idle-runtime", app -> app.call("hipMemGetInfo query", 50 * MS, _ -> {}));
    return causes.entrySet().stream().map(cause -> new Object[] {cause.getKey(), cause.getValue()});
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("idleCauses")
  void blamesAnIdleGapOnItsCauseAndTheNextLaunch(String rule, Consumer<Recording> between)
      throws IOException {
    List<JsonNode> findings = findings(idleDuring(between));

    // Of the five gaps, the runtime is forgiven the first.
    long atStakeNs = (rule.equals("idle-runtime") ? 200 : 250) * MS;
    assertThat(findings).hasSize(1);
    assertThat(findings.getFirst().get("rule").asText()).isEqualTo(rule);
    assertThat(findings.getFirst().get("caller").asText()).isEqualTo("app.Main.main:20");
    assertThat(findings.getFirst().get("timeNs").asLong())
        .isBetween(atStakeNs, atStakeNs + 10 * US);
  }

  @Test
  void anotherThreadsWaitIsNotTheCause() throws IOException {
    Consumer<Recording> otherThreadWaits =
        app -> {
          app.thread(2, "other").jvmPause(JvmPause.Cause.MONITOR, 50 * MS);
          app.thread(1, "main");
        };
    assertThat(rules(idleDuring(otherThreadWaits))).containsExactly("idle-host");
  }

  @Test
  void aPauseHidesNeitherLeaksNorIdleTimeButWhatFollowsItCounts() throws IOException {
    List<JsonNode> findings =
        findings(
            app -> {
              app.malloc(MIB);
              app.launch("k", US);
              app.sync();
              app.pauseTracing(900 * MS);
              app.launch("k", US);
              app.at("app.Main.main:30").malloc(2 * MIB);
            });
    assertThat(findings)
        .extracting(
            f -> f.get("rule").asText(),
            f -> f.get("caller").asText(),
            f -> f.get("bytes").asLong())
        .containsExactly(tuple("leaked-buffer", "app.Main.main:30", 2 * MIB));
  }

  @ParameterizedTest
  @EnumSource(names = {"LOST_BUFFER_FULL", "LOST_BY_RUNTIME"})
  void aLossIsNeitherALeakNorIdleTime(StatusWord loss) throws IOException {
    assertThat(
            rules(
                idleDuring(app -> app.pass(50 * MS))
                    .andThen(app -> app.malloc(MIB))
                    .andThen(app -> app.trace.status(loss, 1))))
        .isEmpty();
    assertThat(Output.ok("findings", folder).out()).contains("Lost 1 record", "may go unreported");
  }

  @Test
  void workThatNeverReportedIsNotIdleTime() throws IOException {
    Consumer<Recording> endless = app -> app.launchOnly("endless");
    assertThat(rules(endless.andThen(idleDuring(app -> app.pass(50 * MS))))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"ENDED, 0", "WINDOW_BEGIN_NS, 0", "GAP_CUT_SHORT, 1"})
  void nothingLeaksUnlessTracingLastedToTheExit(StatusWord word, long value) throws IOException {
    assertThat(
            rules(
                app -> {
                  app.malloc(MIB);
                  app.trace.status(word, value);
                }))
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"tracedToExit, false", "threadsPaused, true", "api, hipMalloc", "domains, ops"})
  void nothingLeaksIfAFreeCouldHaveGoneUnrecorded(String property, String value)
      throws IOException {
    assertThat(
            rules(
                app -> {
                  app.malloc(MIB);
                  app.trace.properties(DefinitionKind.PROCESS, property, value);
                }))
        .isEmpty();
  }

  @Test
  void aFreeThatIsWrittenBeforeItsAllocationIsNoLeak() throws IOException {
    assertThat(
            rules(
                app -> {
                  app.pass(MS);
                  app.thread(2, "cleaner").free(0x1000);
                  app.pass(-MS / 2);
                  app.thread(1, "main")
                      .call("hipMalloc allocate *handle:ptr size:size", 0x1000, MIB);
                  app.pass(MS);
                }))
        .isEmpty();
  }

  @Test
  void namesAHelpersLineButNotASharedWrappers() throws IOException {
    List<JsonNode> findings =
        findings(
            app -> {
              app.at("app.Main.main:3", "app.Main.load:20", "app.Main.check:90").malloc(MIB);
              app.at("app.Main.main:4", "app.Main.step:30", "app.Main.check:90").launch("k", US);
            });
    assertThat(findings)
        .extracting(finding -> finding.get("caller").asText())
        .containsExactly("app.Main.load:20");
  }

  @Test
  void aDeviceResetReleasesEverything() throws IOException {
    assertThat(
            rules(
                app -> {
                  app.malloc(MIB);
                  app.call("hipDeviceReset reset");
                }))
        .isEmpty();
  }

  @Test
  void manyBuffersThatLiveTogetherAreNoChurn() throws IOException {
    assertThat(
            rules(
                app ->
                    LongStream.of(LongStream.range(0, 300).map(_ -> app.malloc(MIB)).toArray())
                        .forEach(app::free)))
        .isEmpty();
  }

  @Test
  void differentModulesFromOneLineAreNoReloads() throws IOException {
    assertThat(
            rules(
                app -> {
                  for (int i = 0; i < 30; i++) {
                    app.create("hipModuleLoadData module_load *handle:module", 0);
                    app.call("hipModuleGetFunction other text:kname", app.name("kernel" + i));
                  }
                }))
        .isEmpty();
  }

  @Test
  void ranksFailuresFirstAndThenByWhatIsAtStake() throws IOException {
    List<String> rules =
        rules(
            app -> {
              app.at("app.Main.main:1").malloc(1024);
              repeat(
                  30,
                  () -> {
                    app.at("app.Main.main:2").copy(HOST_TO_DEVICE, 8 * MIB, Flag.PAGEABLE, false);
                    app.at("app.Main.main:3").launch("k", MS);
                    app.at("app.Main.main:4").copy(DEVICE_TO_HOST, MIB, Flag.PINNED, true);
                    app.at("app.Main.main:5").sync();
                  });
              app.call("hipStreamQuery poll", US, call -> call[Field.CALL_RESULT] = 600);
              app.call("hipSetDevice other", US, call -> call[Field.CALL_RESULT] = 101);
            });

    assertThat(rules)
        .containsExactly("failed-call", "pageable-copy", "round-trip-per-launch", "leaked-buffer");
    assertThat(Output.ok("findings", folder).out())
        .contains("1 call returned 101 (invalid device)", "at   app.Main.main:4");
  }
}
