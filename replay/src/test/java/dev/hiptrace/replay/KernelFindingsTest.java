package dev.hiptrace.replay;

import static dev.hiptrace.replay.Recording.CALL_NS;
import static dev.hiptrace.replay.Recording.MIB;
import static dev.hiptrace.replay.Recording.MS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import dev.hiptrace.trace.Migration;
import dev.hiptrace.trace.encoding.DefinitionKind;
import dev.hiptrace.trace.encoding.Field;
import dev.hiptrace.trace.encoding.Flag;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The rules about kernels: their grids, their managed memory and their faults. */
class KernelFindingsTest {
  private static final int ILLEGAL_ADDRESS = 700;

  @TempDir Path folder;

  private List<JsonNode> findings(Consumer<Recording> program) throws IOException {
    try (Recording app = Recording.onKnownGpu(folder, 42)) {
      program.accept(app.shape(1000, 128, 8));
    }
    return Output.ok("findings", "--format", "json", folder)
        .json()
        .get("findings")
        .valueStream()
        .toList();
  }

  private JsonNode only(String rule, Consumer<Recording> program) throws IOException {
    List<JsonNode> found = findings(program);
    assertThat(found).extracting(one -> one.get("rule").asText()).containsExactly(rule);
    return found.getFirst();
  }

  private static void fail(Recording app, String signature, int result) {
    app.call(signature, CALL_NS, fields -> fields[Field.CALL_RESULT] = result);
  }

  private static List<String> related(JsonNode finding) {
    return finding
        .path("related")
        .valueStream()
        .map(line -> line.get("caller").asText() + " " + line.get("what").asText())
        .toList();
  }

  @Test
  void aSmallGridsStakeIsTheTimeOfTheUnitsThatItLeftIdle() throws IOException {
    JsonNode finding =
        only(
            "small-grid",
            app -> {
              app.launch("full", 100 * MS);
              app.at("app.Main.main:7").shape(20, 128, 8).launch("few", 100 * MS);
            });

    assertThat(finding.get("caller").asText()).isEqualTo("app.Main.main:7");
    assertThat(finding.get("timeNs").asLong()).isCloseTo(80 * MS, withinPercentage(1));
    assertThat(finding.get("evidence").asText()).contains("20 blocks for the GPU's 100");
  }

  @Test
  void smallGridsAreFineIfCheapOrACollectiveOrBesideOtherWork() throws IOException {
    assertThat(
            findings(
                app -> {
                  app.bareKernel(app.now(), 300 * MS);
                  app.shape(1, 128, 8).launch("beside", 300 * MS);
                  app.launch("ncclDevKernel_AllReduce", 300 * MS);
                  app.launch("cheap", 20 * MS);
                }))
        .isEmpty();
  }

  @Test
  void aMigrationsStakeIsTheWaitLessWhatAPrefetchWouldTake() throws IOException {
    JsonNode finding =
        only(
            "page-migration",
            app -> {
              app.migration(Migration.Kind.DEVICE_FAULTS, app.now() + MS, 12 * MS, 0, 40);
              app.migration(Migration.Kind.TO_DEVICE, app.now() + 2 * MS, 2 * MS, 8 * MIB, 0);
              app.at("app.Main.main:7").launch("cold", 15 * MS);
              app.at("app.Main.main:8").launch("warm", 15 * MS);
            });

    assertThat(finding.get("caller").asText()).isEqualTo("app.Main.main:7");
    assertThat(finding.get("timeNs").asLong()).isEqualTo(10 * MS);
    assertThat(finding.get("evidence").asText()).contains("8.00 MiB moved to the GPU");
  }

  @Test
  void aPrefetchIsNoFinding() throws IOException {
    assertThat(
            findings(
                app -> {
                  app.migration(Migration.Kind.TO_DEVICE, app.now(), 20 * MS, 800 * MIB, 0);
                  app.launch("beside", 30 * MS);
                }))
        .isEmpty();
  }

  @Test
  void aFaultListsTheLaunchesThatNothingShowsToHaveFinished() throws IOException {
    JsonNode finding =
        only(
            "gpu-fault",
            app -> {
              app.at("app.Main.main:1").launchOnly("beforeDeviceSync");
              app.sync();
              app.at("app.Main.main:2").stream(64).launchOnly("beforeStreamSync");
              app.at("app.Main.main:3").stream(128).launch("reported", CALL_NS);
              app.launchOnly("reported");
              app.at("app.Main.main:4").launchOnly("suspect");
              app.launchOnly("suspect");
              app.call("hipStreamSynchronize sync stream:stream", 64);
              fail(app.at("app.Main.main:5"), "hipDeviceSynchronize sync", ILLEGAL_ADDRESS);
              app.at("app.Main.main:6").launchOnly("later");
              fail(app, "hipMemcpy copy", ILLEGAL_ADDRESS);
            });

    assertThat(related(finding))
        .containsExactly(
            "app.Main.main:4 launched suspect 2 times",
            "app.Main.main:3 launched reported 1 time; earlier ones ran well");
    assertThat(finding.get("title").asText()).endsWith("at one of 2 lines");
    assertThat(finding.get("evidence").asText())
        .contains("hipDeviceSynchronize at app.Main.main:5", "hipErrorIllegalAddress")
        .contains("cannot tell which");
    assertThat(finding.get("advice").asText()).contains("syncLaunches=on");
  }

  @Test
  void aFaultWithNoPendingLaunchSaysSo() throws IOException {
    JsonNode finding =
        only("gpu-fault", app -> fail(app, "hipDeviceSynchronize sync", ILLEGAL_ADDRESS));

    assertThat(finding.get("evidence").asText()).contains("No traced launch was pending");
  }

  @Test
  void aLaunchThatHipRefusesIsOnlyAFailedCall() throws IOException {
    only("failed-call", app -> fail(app, "hipModuleLaunchKernel launch", 719));
  }

  @Test
  void waitingAfterLaunchesNamesOneLineAndLeavesOutFindingsAboutTime() throws IOException {
    JsonNode finding =
        only(
            "gpu-fault",
            app -> {
              app.trace.properties(DefinitionKind.PROCESS, "syncLaunches", "true");
              for (int i = 0; i < 30; i++) {
                app.launch("good", MS);
                app.sync();
              }
              app.launchOnly("good");
              app.at("app.Main.main:9").flag(Flag.FAULTED, true).launchOnly("bad");
            });

    assertThat(finding.get("caller").asText()).isEqualTo("app.Main.main:9");
    assertThat(related(finding)).isEmpty();
    assertThat(Output.ok("findings", folder).out()).contains("about time are left out");
  }
}
