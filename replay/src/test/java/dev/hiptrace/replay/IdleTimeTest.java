package dev.hiptrace.replay;

import static dev.hiptrace.replay.Recording.MS;
import static dev.hiptrace.replay.Recording.US;
import static dev.hiptrace.trace.HostSample.State.BLOCKED;
import static dev.hiptrace.trace.HostSample.State.LOCKED;
import static dev.hiptrace.trace.HostSample.State.NATIVE;
import static dev.hiptrace.trace.HostSample.State.RUNNING;
import static dev.hiptrace.trace.HostSample.State.SLEEPING;
import static dev.hiptrace.trace.HostSample.State.WAITING;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.hiptrace.trace.HostSample;
import dev.hiptrace.trace.encoding.Field;
import dev.hiptrace.trace.encoding.Flag;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.ObjIntConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How samples divide idle time. The it-tests module has real programs sampled. */
class IdleTimeTest {
  private static final String MAIN = "app.Main.main:3";
  private static final String INFER = "app.Main.infer:20";

  @TempDir Path folder;

  /** Each step is followed by a short kernel and the wait for it. */
  private List<JsonNode> findings(int steps, ObjIntConsumer<Recording> step) throws IOException {
    record(steps, step);
    return findings();
  }

  private void record(int steps, ObjIntConsumer<Recording> step) throws IOException {
    try (Recording app = new Recording(folder)) {
      app.at(MAIN, INFER).launch("k", US);
      for (int i = 0; i < steps; i++) {
        step.accept(app, i);
        app.at(MAIN, INFER).launch("k", US);
        app.sync();
      }
    }
  }

  private List<JsonNode> findings(String... filters) throws IOException {
    return Output.ok(
            Stream.concat(Stream.of("findings", "--format", "json", folder), Stream.of(filters))
                .toArray())
        .json()
        .get("findings")
        .valueStream()
        .filter(finding -> finding.get("rule").asText().matches("idle-.*|lock-wait"))
        .toList();
  }

  private static void spend(Recording app, HostSample.State state, long ms, String... frames) {
    app.at(app.trace.path(frames));
    for (int i = 0; i < ms; i++) {
      app.spend(state, MS);
    }
  }

  private static List<String> related(JsonNode finding) {
    return finding
        .path("related")
        .valueStream()
        .map(line -> line.get("caller").asText() + " " + line.get("what").asText())
        .toList();
  }

  private static List<String> relatedOfOnly(List<JsonNode> findings) {
    assertThat(findings).hasSize(1);
    return related(findings.getFirst());
  }

  @Test
  void eachCallInAGapGetsItsOwnTime() throws IOException {
    record(
        10,
        (app, _) -> {
          spend(app, RUNNING, 1, MAIN);
          app.at(MAIN, "app.Main.load:7").call("hipModuleLoadData other", 30 * MS, _ -> {});
          for (int i = 0; i < 4; i++) {
            app.at(MAIN, "app.Main.pin:8").call("hipHostRegister other", 10 * MS, _ -> {});
          }
        });
    JsonNode stacks = Output.ok("summary", "--format", "json", folder).json().at("/idle/stacks");

    assertThat(stacks.valueStream().map(row -> row.get("line").asText() + " " + row.get("ns")))
        .startsWith("app.Main.pin:8 " + 400 * MS, "app.Main.load:7 " + 300 * MS);
    assertThat(findings().getFirst().toString()).contains("mostly in hipHostRegister");
  }

  @Test
  void namesComputingSleepAndIoByTheirShares() throws IOException {
    List<JsonNode> findings =
        findings(
            10,
            (app, _) -> {
              spend(app, SLEEPING, 10, MAIN, "app.Main.fetch:7", "java.lang.Thread.sleep:0");
              spend(app, NATIVE, 15, MAIN, "app.Main.load:8", "java.net.Socket.read:1");
              spend(app, RUNNING, 25, MAIN, "app.Text.tokenize:11");
              spend(app, RUNNING, 50, MAIN, "app.Text.tokenize:12");
            });

    assertThat(relatedOfOnly(findings)).first().isEqualTo("app.Text.tokenize:12 75.0% computing");
    assertThat(related(findings.getFirst()))
        .contains("app.Main.load:8 15.0% in I/O, in java.net.Socket.read");
    assertThat(findings.getFirst().get("title").asText()).endsWith("host code in Text.tokenize");
  }

  @Test
  void aMethodWithManySmallHelpersIsNamedItself() throws IOException {
    List<JsonNode> findings =
        findings(
            10,
            (app, _) -> {
              for (int helper = 0; helper < 20; helper++) {
                spend(app, RUNNING, 2, MAIN, "app.Text.tokenize:11", "app.Text.h" + helper + ":1");
              }
            });

    assertThat(relatedOfOnly(findings)).containsExactly("app.Text.tokenize:11 100.0% computing");
  }

  @Test
  void gapsShorterThanTheTimeBetweenSamplesAreExplainedTogether() throws IOException {
    List<JsonNode> findings =
        findings(
            1000,
            (app, i) -> {
              app.pass(200 * US);
              if (i % 20 == 0) {
                app.at(app.trace.path(MAIN, "app.Text.tokenize:11"))
                    .sample(RUNNING, 4 * MS, _ -> {});
              }
            });

    assertThat(relatedOfOnly(findings)).containsExactly("app.Text.tokenize:11 100.0% computing");
  }

  @Test
  void aFewSamplesAreNotStretchedOverALongGap() throws IOException {
    List<JsonNode> findings =
        findings(
            2,
            (app, _) -> {
              app.pass(900 * MS);
              spend(app, RUNNING, 100, MAIN, "app.Text.tokenize:11");
            });

    assertThat(relatedOfOnly(findings)).containsExactly("app.Text.tokenize:11 10.0% computing");
    assertThat(findings.getFirst().get("title").asText()).endsWith("host code");
  }

  @Test
  void samplesInsideTheRuntimesCallsAreNotHostCode() throws IOException {
    List<JsonNode> findings =
        findings(
            10,
            (app, _) -> {
              app.at(MAIN, "app.Main.query:30").call("hipMemGetInfo query", 60 * MS, _ -> {});
              app.sample(NATIVE, 60 * MS, _ -> {});
              spend(app, RUNNING, 40, MAIN, "app.Text.tokenize:11");
            });

    assertThat(findings)
        .extracting(finding -> finding.get("rule").asText() + related(finding))
        .containsExactly("idle-runtime[]", "idle-host[app.Text.tokenize:11 100.0% computing]");
  }

  @Test
  void aWaitOnAQueueNamesTheBusyThread() throws IOException {
    List<JsonNode> findings =
        findings(
            10,
            (app, _) -> {
              spend(app, WAITING, 50, MAIN, "java.util.concurrent.ArrayBlockingQueue.take:420");
              app.thread(2, "loader").at(app.trace.path("app.Loader.decode:5"));
              app.sample(RUNNING, 45 * MS, IdleTimeTest::notFeeding);
              app.mainThread();
            });

    assertThat(relatedOfOnly(findings))
        .containsExactly(
            MAIN + " 100.0% waiting, in java.util.concurrent.ArrayBlockingQueue.take",
            "app.Loader.decode:5 meanwhile, on another thread, 90.0% computing");
  }

  @Test
  void linesThatOneMethodHoldsUpAreOneFinding() throws IOException {
    List<JsonNode> findings =
        findings(
            10,
            (app, _) -> {
              spend(app, NATIVE, 50, MAIN, "app.Jit.compile:4", "app.Hip.call:9");
              app.at(MAIN, "app.Main.upload:40").launch("other", US);
              spend(app, NATIVE, 50, MAIN, "app.Jit.compile:4", "app.Hip.call:9");
            });

    assertThat(relatedOfOnly(findings))
        .containsExactly("app.Jit.compile:4 100.0% in native code, in app.Hip.call");
    assertThat(findings.getFirst().get("count").asLong()).isEqualTo(20);
  }

  @Test
  void aLockThatLeavesTheGpuIdleIsOneFinding() throws IOException {
    List<JsonNode> findings =
        findings(
            10,
            (app, _) ->
                app.at(app.trace.path(MAIN, "app.Cache.get:6"))
                    .block(LOCKED, "java.util.concurrent.locks.ReentrantLock", 50 * MS));

    assertThat(relatedOfOnly(findings))
        .containsExactly("app.Cache.get:6 100.0% waiting for a ReentrantLock");
    assertThat(findings.getFirst().get("rule").asText()).isEqualTo("idle-lock");
  }

  @Test
  void aLockIsReportedWhileTheGpuIsBusy() throws IOException {
    List<JsonNode> findings =
        findings(
            4,
            (app, _) -> {
              app.launch("k", 200 * MS);
              app.pass(190 * MS);
              for (int i = 0; i < 3; i++) {
                app.thread(10 + i, "request").at(app.trace.path("app.Server.step:5"));
                app.sample(BLOCKED, 150 * MS, _ -> {});
                app.sample(NATIVE, 50 * MS, _ -> {});
              }
              app.mainThread();
            });

    assertThat(findings).hasSize(1);
    assertThat(findings.getFirst().get("rule").asText()).isEqualTo("lock-wait");
    assertThat(findings.getFirst().get("caller").asText()).isEqualTo("app.Server.step:5");
    assertThat(findings.getFirst().get("timeNs").asLong()).isEqualTo(600 * MS);
    assertThat(findings.getFirst().get("evidence").asText())
        .startsWith("3 threads spent 1.80 s")
        .contains("75.0% of their time");
  }

  /** Three requests wait at a time, each on a new thread and before its only launch. */
  @Test
  void waitsOfThreadsThatFollowOneAnotherAddUpUnlessTheyNeverUseTheGpu() throws IOException {
    List<JsonNode> findings =
        findings(
            20,
            (app, i) -> {
              app.launch("k", 50 * MS);
              app.pass(45 * MS);
              for (int request = 0; request < 3; request++) {
                app.thread(100 + 3 * i + request, "request");
                app.at(app.trace.path("app.Server.step:5"))
                    .sample(BLOCKED, 40 * MS, IdleTimeTest::notFeeding);
                app.at("app.Server.step:6").launch("k", US);
              }
              app.thread(2, "logger").at(app.trace.path("app.Log.write:9"));
              app.sample(BLOCKED, 40 * MS, IdleTimeTest::notFeeding);
              app.mainThread();
            });

    assertThat(findings).hasSize(1);
    assertThat(findings.getFirst().get("evidence").asText())
        .startsWith("60 threads spent 2.40 s waiting for a monitor at app.Server.step:5");
    assertThat(findings.getFirst().get("timeNs").asLong()).isBetween(800 * MS, 810 * MS);
  }

  @Test
  void aWaitAfterAThreadsLastCallHoldsUpNothing() throws IOException {
    List<JsonNode> findings =
        findings(
            10,
            (app, i) -> {
              app.launch("k", 50 * MS);
              app.thread(2, "dispatcher");
              if (i == 0) {
                app.launch("k", US);
              }
              spend(app, BLOCKED, 40, "app.Server.dispatch:5");
              app.mainThread();
            });

    assertThat(findings).isEmpty();
  }

  @Test
  void aSingleWaitIsNoContention() throws IOException {
    List<JsonNode> findings =
        findings(
            1,
            (app, _) -> {
              app.launch("k", 500 * MS);
              spend(app, BLOCKED, 400, MAIN, "app.Model.get:5");
            });

    assertThat(findings).isEmpty();
  }

  @Test
  void idleTimeBeforeTheSelectedTimeIsLeftOut() throws IOException {
    record(2, (app, i) -> spend(app, RUNNING, i == 0 ? 1 : 1000, MAIN, "app.Text.tokenize:11"));

    assertThat(findings("--from", "700ms").getFirst().get("timeNs").asLong())
        .isBetween(290 * MS, 310 * MS);
  }

  /** As when cuDNN has built a kernel, and clears its workspace first. */
  @Test
  void aGapThatAFamiliarOpEndsIsStartUpIfANewKernelFollows() throws IOException {
    List<JsonNode> findings =
        findings(
            1,
            (app, _) -> {
              spend(app, NATIVE, 500, MAIN, INFER);
              app.launch("k", US);
              app.launch("built", US);
            });

    assertThat(findings).singleElement().matches(finding -> finding.has("startUp"));
  }

  @Test
  void timeInsideTheFrameworksCallIsNotBlamedOnLoadingData() throws IOException {
    List<JsonNode> findings =
        findings(
            10,
            (app, _) -> {
              spend(
                  app,
                  NATIVE,
                  50,
                  MAIN,
                  "app.Main.step:25",
                  "org.bytedeco.pytorch.Tensor.backward:0");
              app.launch("k", US);
            });

    assertThat(findings.getFirst().get("advice").asText()).startsWith("The framework's own work");
  }

  @Test
  void underAFilterIdleTimeIsAShareOfTheSelectedTime() throws IOException {
    record(
        11,
        (app, i) -> {
          if (i == 0) {
            app.launch("k", 10_000 * MS);
          } else {
            spend(app, RUNNING, 50, MAIN, "app.Text.tokenize:11");
          }
        });

    assertThat(findings()).isEmpty();
    assertThat(relatedOfOnly(findings("--from", "9s")))
        .containsExactly("app.Text.tokenize:11 100.0% computing");
  }

  @Test
  void theCollapsedExportWeighsStacksByIdleTime(@TempDir Path other) throws IOException {
    record(
        10,
        (app, _) -> {
          spend(app, SLEEPING, 10, MAIN, "app.Main.fetch:7");
          spend(app, RUNNING, 30, MAIN, "app.Text.tokenize:11");
        });
    Path file = other.resolve("idle.collapsed");
    Output.ok("export", "--format", "collapsed", "--idle", "--output", file, folder);

    assertThat(Files.readAllLines(file).subList(0, 2))
        .satisfiesExactly(
            line -> assertWeight(line, MAIN + ";app.Text.tokenize:11;[computing] ", 300 * MS),
            line -> assertWeight(line, MAIN + ";app.Main.fetch:7;[sleeping] ", 100 * MS));
    assertThat(Output.of("export", "--format", "csv", "--idle", folder).exitCode()).isEqualTo(2);
  }

  @Test
  void aSyncAndAnotherCallInOneGapEachKeepTheirName() throws IOException {
    List<JsonNode> findings =
        findings(
            10,
            (app, _) -> {
              app.call("hipEventSynchronize sync", 30 * MS, _ -> {});
              app.call("hipMemGetInfo query", 60 * MS, _ -> {});
            });

    assertThat(findings)
        .extracting(finding -> finding.get("evidence").asText().replaceFirst(".* mostly in ", ""))
        .containsExactly("hipMemGetInfo.", "hipEventSynchronize.");
  }

  private static void assertWeight(String line, String stack, long ns) {
    assertThat(line).contains(stack);
    assertThat(Long.parseLong(line.substring(line.lastIndexOf(' ') + 1)))
        .isBetween(ns - MS, ns + MS);
  }

  private static void notFeeding(long[] fields) {
    fields[Field.FLAGS] &= ~Flag.FEEDS_GPU.bit();
  }
}
