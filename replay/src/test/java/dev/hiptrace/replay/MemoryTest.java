package dev.hiptrace.replay;

import static dev.hiptrace.replay.Recording.MIB;
import static dev.hiptrace.replay.Recording.MS;
import static dev.hiptrace.replay.Recording.US;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.hiptrace.trace.encoding.DefinitionKind;
import dev.hiptrace.trace.encoding.Field;
import dev.hiptrace.trace.encoding.StatusWord;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Who holds the memory: the command, and the finding for a failed allocation. */
class MemoryTest {
  private static final long GIB = 1024 * MIB;
  private static final String TENSOR = "org.bytedeco.pytorch.Tensor.add:1";

  @TempDir Path folder;

  private void record(long pid, Consumer<Recording> program) throws IOException {
    try (Recording app = new Recording(folder.resolve("jvm" + pid), pid)) {
      program.accept(app);
    }
  }

  private static Recording at(Recording app, int line) {
    return app.at("app.Main.main:" + line);
  }

  private static void refuse(Recording app, String signature, long bytes) {
    app.call(
        signature + " *handle:ptr size:size", US, call -> call[Field.CALL_RESULT] = 2, 0, bytes);
  }

  /** Line 1 holds all along, line 2 from 10 to 20 ms, 3 and 4 from 30 to 40, and 5 from 50 on. */
  private static void threePhases(Recording app) {
    at(app, 1).malloc(100 * MIB);
    app.pass(10 * MS);
    long early = at(app, 2).malloc(20 * MIB);
    app.pass(10 * MS);
    app.free(early);
    app.pass(10 * MS);
    List<Long> batch = Stream.generate(() -> at(app, 3).malloc(50 * MIB)).limit(3).toList();
    long stream = at(app, 4).create("hipStreamCreate stream_create *handle:stream", 0);
    app.pass(10 * MS);
    app.call("hipStreamDestroy stream_destroy handle:stream", stream);
    app.thread(2, "cleaner");
    batch.forEach(app::free);
    app.pass(10 * MS);
    at(app, 5).malloc(MIB);
    app.pass(10 * MS);
  }

  private JsonNode memory(String options) {
    Stream<String> words = Stream.of(("memory --format json " + options).split(" +", 0));
    return Output.ok(Stream.concat(words, Stream.of(folder)).toArray()).json().at("/processes/0");
  }

  /** Each as its line, its count and its MiB. */
  private static String holders(JsonNode process) {
    return String.join(
        " ",
        process
            .get("holders")
            .valueStream()
            .map(
                one ->
                    "%s:%sx%s"
                        .formatted(
                            one.get("caller").asText().replaceFirst(".*:", ""),
                            one.get("count"),
                            one.get("bytes").asLong() / MIB))
            .toList());
  }

  private List<JsonNode> findings() {
    return Output.ok("findings", "--format", "json", folder)
        .json()
        .get("findings")
        .valueStream()
        .filter(one -> !one.get("rule").asText().matches("leaked-.*|framework-pool"))
        .toList();
  }

  @ParameterizedTest
  @CsvSource({
    "'', 3:3x150 1:1x100 4:1x0",
    "--at END, 1:1x100 5:1x1",
    "--at 15ms, 1:1x100 2:1x20",
    "--at 25ms, 1:1x100",
    "--to 25ms, 1:1x100 2:1x20",
    "--from 15ms --to 25ms, 1:1x100 2:1x20",
    "--from 45ms, 1:1x100 5:1x1",
    "--at end --to 35ms, 3:3x150 1:1x100 4:1x0",
    "--at end --thread main, 1:1x100",
    "--thread cleaner, 5:1x1",
    "--device 1, ''"
  })
  void listsWhatEachLineHeldAtTheMoment(String options, String holders) throws IOException {
    record(1, MemoryTest::threePhases);
    JsonNode process = memory(options);

    assertThat(holders(process)).isEqualTo(holders);
    assertThat(process.get("complete").asBoolean()).isTrue();
    assertThat(process.get("notes")).isEmpty();
  }

  @Test
  void eachDeviceHasItsOwnPeak() throws IOException {
    record(
        1,
        app -> {
          app.free(at(app, 1).malloc(30 * MIB));
          at(app, 2).malloc(20 * MIB);
          at(app.device(1), 3).malloc(15 * MIB);
        });

    assertThat(holders(memory(""))).isEqualTo("2:1x20 3:1x15");
    assertThat(holders(memory("--device 0"))).isEqualTo("1:1x30");
    assertThat(memory("").at("/holders/0/kind").asText()).isEqualTo("deviceBuffer");
    assertThat(Output.ok("memory", folder).out())
        .contains("it held 35.0 MiB in 2 device buffers.")
        .containsPattern("20.0 MiB +30.0 MiB +2.00 us +20.0 MiB +16.0 GiB +GPU 0, Test GPU");
  }

  @Test
  void whatWasMadeBeforeAPauseMayHaveBeenReleased() throws IOException {
    record(
        1,
        app -> {
          at(app, 1).malloc(2 * MIB);
          app.pass(MS);
          app.pauseTracing(MS);
          at(app, 2).malloc(MIB);
        });

    assertThat(memory("--at end").get("holders"))
        .extracting(one -> one.path("maybeReleased").asInt())
        .containsExactly(1, 0);
    assertThat(memory("--at end").get("complete").asBoolean()).isFalse();
    assertThat(memory("--at 500us").get("complete").asBoolean()).isTrue();
  }

  @ParameterizedTest
  @CsvSource({"GAP_BEFORE_HOOK, false", "LOST_BUFFER_FULL, true"})
  void aTraceThatLacksCallsSaysSo(StatusWord loss, boolean maybeReleased) throws IOException {
    record(1, app -> at(app, 1).malloc(MIB));
    record(
        2,
        app -> {
          at(app, 1).malloc(2 * MIB);
          app.trace.status(loss, 1);
        });

    assertThat(memory("").at("/holders/0").has("maybeReleased")).isEqualTo(maybeReleased);
    assertThat(Output.ok("memory", folder).out()).containsOnlyOnce("cannot tell all that was held");
  }

  @Test
  void aTraceWithoutCallsDoesNotSayThatNothingWasHeld() throws IOException {
    record(1, app -> app.trace.properties(DefinitionKind.PROCESS, "domains", "ops"));
    assertThat(Output.ok("memory", folder).out()).contains("cannot tell").doesNotContain("nothing");
  }

  @Test
  void aProcessThatHasExitedHoldsNothing() throws IOException {
    record(1, app -> app.malloc(GIB));
    record(2, MemoryTest::threePhases);

    assertThat(Output.ok("memory", "--at", "15ms", folder).out())
        .contains("had ended by then")
        .doesNotContain("1.00 GiB");
  }

  @Test
  void manyProcessesFitOneScreen() throws IOException {
    for (int pid = 1; pid <= 12; pid++) {
      long bytes = pid * MIB;
      record(pid, app -> app.malloc(bytes));
    }
    assertThat(Output.ok("memory", folder).out())
        .startsWith("Process 12 ")
        .contains("and 9 more, with up to 9.00 MiB each");
  }

  @ParameterizedTest
  @CsvSource({
    "soon, 'not peak, end, failure, or a time'",
    "5, with its unit",
    "1h, past the trace"
  })
  void aMomentThatIsNoneIsRefused(String moment, String message) throws IOException {
    record(1, MemoryTest::threePhases);
    Output output = Output.of("memory", "--at", moment, folder);

    assertThat(output.exitCode()).isEqualTo(2);
    assertThat(output.err()).contains(message);
  }

  @Test
  void failuresOnSeveralLinesAreOneFindingWithTheHoldersOfThatMoment() throws IOException {
    record(
        1,
        app -> {
          app.free(at(app, 9).malloc(15 * GIB));
          refuse(at(app, 8), "hipMalloc allocate", 100 * GIB);
          at(app.device(1), 7).malloc(12 * GIB);
          at(app.device(0), 1).malloc(4 * GIB);
          List<Long> cache = Stream.generate(() -> at(app, 2).malloc(GIB)).limit(11).toList();
          refuse(at(app, 3), "hipMalloc allocate", 2 * GIB);
          app.call("hipGetLastError last_error", US, call -> call[Field.CALL_RESULT] = 2);
          refuse(at(app, 4), "hipMalloc allocate", 3 * GIB);
          cache.forEach(app::free);
          at(app, 5).malloc(5 * GIB);
        });
    List<JsonNode> findings = findings();

    assertThat(findings)
        .extracting(one -> one.get("rule").asText())
        .containsExactly("out-of-memory");
    JsonNode finding = findings.getFirst();
    assertThat(finding.get("caller").asText()).isEqualTo("app.Main.main:3");
    assertThat(finding.get("count").asLong()).isEqualTo(3);
    assertThat(finding.get("bytes").asLong()).isEqualTo(2 * GIB);
    assertThat(finding.get("related"))
        .isEqualTo(
            Output.expected(
                """
                [{'caller': 'app.Main.main:2', 'what': 'held 11 device buffers, 11.0 GiB in all'},
                 {'caller': 'app.Main.main:1', 'what': 'held 1 device buffer, 4.00 GiB in all'}]
                """));
    assertThat(finding.get("evidence").asText())
        .contains("15.0 GiB of the 16.0 GiB on GPU 0", "also at app.Main.main:8, app.Main.main:4.")
        .doesNotContain("cannot tell", "succeeded");
    assertThat(holders(memory("--at failure --device 0"))).isEqualTo("2:11x11264 1:1x4096");
  }

  @ParameterizedTest
  @CsvSource({
    "hipMalloc allocate, -1, more than the device has",
    "hipMalloc allocate, 1024, cannot tell what took the rest",
    "hipHostMalloc allocate_host, 1024, took 0 B of pinned memory",
    "hipModuleLoadData module_load, 0, hipModuleLoadData returned 2"
  })
  void holdersAreNotBlamedForWhatTheyDoNotExplain(String signature, long bytes, String evidence)
      throws IOException {
    for (int pid = 1; pid <= 2; pid++) {
      record(
          pid,
          app -> {
            at(app, 1).malloc(MIB);
            refuse(at(app, 2), signature, bytes);
          });
    }
    assertThat(findings())
        .singleElement()
        .satisfies(one -> assertThat(one.get("evidence").asText()).contains(evidence))
        .satisfies(one -> assertThat(one.path("bytes").asLong()).isNotNegative());
  }

  @Test
  void aPoolAndAShortageAreOneEachThoughTheirLinesDifferFromJvmToJvm() throws IOException {
    for (int pid = 1; pid <= 3; pid++) {
      String line = "app.Model.forward:" + pid;
      record(
          pid,
          app -> {
            app.at(app.trace.path(line, TENSOR)).malloc(15 * GIB);
            refuse(app, "hipMalloc allocate", 2 * GIB);
          });
    }
    assertThat(Output.ok("findings", folder).out().lines())
        .contains("1 finding.")
        .filteredOn(line -> line.matches(".*(framework-pool|as a pool does).*"))
        .singleElement()
        .asString()
        .contains("and 2 others");
  }

  @Test
  void aPoolThatEmptiesItselfAndRetriesHidesTheOwner() throws IOException {
    record(
        1,
        app -> {
          long cached = app.at(app.trace.path("app.Model.forward:1", TENSOR)).malloc(15 * GIB);
          refuse(
              app.at(app.trace.path("app.Model.forward:2", TENSOR)), "hipMalloc allocate", 2 * GIB);
          app.free(cached);
          app.malloc(2 * GIB);
        });

    JsonNode finding = findings().getFirst();
    assertThat(finding.get("evidence").asText())
        .contains("succeeded later", "hides the real owner");
    assertThat(finding.get("advice").asText()).contains("smaller batches");
    assertThat(Output.ok("memory", folder).out())
        .containsPattern("15.0 GiB .*in a framework .*app.Model.forward:1")
        .contains("hides the real owner");
  }
}
