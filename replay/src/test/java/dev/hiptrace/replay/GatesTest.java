package dev.hiptrace.replay;

import static dev.hiptrace.replay.Recording.MIB;
import static dev.hiptrace.replay.Recording.MS;
import static dev.hiptrace.replay.Recording.US;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.trace.encoding.DefinitionKind;
import dev.hiptrace.trace.encoding.StatusWord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code diff --fail-over} with {@code --on}, and {@code findings --fail-on}. */
class GatesTest {
  @TempDir Path folder;

  private Path record(String name, Consumer<Recording> program) throws IOException {
    try (Recording app = new Recording(folder.resolve(name))) {
      program.accept(app);
    }
    return folder.resolve(name);
  }

  private static Output run(String words, Path... traces) {
    return Output.of(Stream.concat(Stream.of(words.split(" +", 0)), Stream.of(traces)).toArray());
  }

  /** 100 ms of kernels in all, with a pause after each. */
  private static void steps(Recording app, int launches, long pauseNs, long bytes) {
    long buffer = app.malloc(bytes);
    for (int i = 0; i < launches; i++) {
      app.launch("step", 100 * MS / launches);
      app.sync();
      app.pass(pauseNs);
    }
    app.free(buffer);
  }

  private static void healthy(Recording app) {
    steps(app, 10, 0, MIB);
  }

  /** A healthy run, of whose trace something is missing. */
  private Path flawed(String flaw) throws IOException {
    Path trace =
        record(
            "flawed/jvm",
            app -> {
              app.trace.context("request", "a");
              healthy(app);
              switch (flaw) {
                case "died" -> app.trace.status(StatusWord.ENDED, 0);
                case "paused" -> app.pauseTracing(MS);
                case "unreported" -> app.launchOnly("step");
                case "attached" -> {
                  app.trace.status(StatusWord.GAP_BEFORE_HOOK, 1);
                  app.trace.properties(DefinitionKind.PROCESS, "attached", "true");
                }
                default -> {
                  if (flaw.contains("=")) {
                    app.trace.properties(DefinitionKind.PROCESS, flaw.split("=", -1));
                  } else if (flaw.matches("[A-Z_]+")) {
                    app.trace.status(StatusWord.valueOf(flaw), 1);
                  }
                }
              }
            });
    if (flaw.equals("unreadable")) {
      Files.delete(record("flawed/other", GatesTest::healthy).resolve("definitions"));
    }
    return trace.getParent();
  }

  @ParameterizedTest
  @CsvSource({
    "10, 25000, 1, '', ''",
    "10, 25000, 1, '--on launches,memory', ''",
    "10, 25000, 1, --on WALL, wall time went from 100 ms to 350 ms (+249.9%)",
    "10, 25000, 1, '--on gpu,idle', idle time went from 18.0 us to 225 ms (12",
    "10, 50, 1, --on idle, ''",
    "20, 0, 1, --on launches, launches went from 10 to 20 (+100.0%)",
    "10, 0, 2, --on memory, peak memory went from 1.00 MiB to 2.00 MiB",
    "10, 25000, 1, --on wall --to 100ms, ''",
    "10, 25000, 1, --on wall --kernel step, wall time went from 100 ms to 325 ms"
  })
  void diffFailsOnTheNamedMeasuresAlone(
      int launches, long pauseUs, long mebibytes, String options, String message)
      throws IOException {
    Output output =
        run(
            "diff --fail-over 10 " + options,
            record("a", GatesTest::healthy),
            record("b", app -> steps(app, launches, pauseUs * US, mebibytes * MIB)));

    assertThat(output.exitCode()).as(output.err()).isEqualTo(message.isEmpty() ? 0 : 1);
    assertThat(output.err()).contains(message).hasLineCount(message.isEmpty() ? 0 : 1);
  }

  @Test
  void diffShowsEveryMeasureAndLeavesOutWhatItCannotTell() throws IOException {
    Path before = record("a", GatesTest::healthy);
    Path after = flawed("domains=ops");

    assertThat(run("diff", before, after).out())
        .containsPattern("100 ms +100 ms +\\+0.0% +wall time\n")
        .containsPattern("1.00 MiB +- +- +peak memory\n");
    assertThat(run("diff --format json", before, after).json().at("/measures/3"))
        .isEqualTo(Output.expected("{'measure': 'launches', 'before': 10}"));
  }

  @ParameterizedTest
  @CsvSource({
    "none, '--on gpu,wall,idle,launches,memory', ''",
    "LOST_BUFFER_FULL, --on launches, Lost 1 record",
    "LOST_NEVER_REPORTED, --on gpu, Lost 1 record",
    "LOST_NEVER_REPORTED, --on launches, ''",
    "GAP_BEFORE_HOOK, --on gpu, before the agent could hook it",
    "GAP_BEFORE_HOOK, --on gpu --from 5ms, ''",
    "attached, --on gpu, ''",
    "attached, --on memory, before the agent could hook it",
    "domains=ops, --on gpu, ''",
    "domains=ops, --on launches, left out calls",
    "domains=api, --on idle, left out ops",
    "unreported, --on idle, 1 launch never reported completion",
    "syncLaunches=true, --on wall, syncLaunches=on",
    "syncLaunches=true, '--on launches,memory', ''",
    "paused, --on memory, was paused",
    "died, --on wall, The process died",
    "died, --on wall --to 50ms, ''",
    "unreadable, --on gpu, Left out 1 folder",
    "none, --on launches --thread typo, No op was found"
  })
  void diffDoesNotPassIfEitherTraceLacksWhatTheMeasureNeeds(
      String flaw, String options, String reason) throws IOException {
    Path whole = record("whole", GatesTest::healthy);
    Path flawed = flawed(flaw);
    String command = "diff --fail-over 50 " + options;

    for (Output output : new Output[] {run(command, whole, flawed), run(command, flawed, whole)}) {
      assertThat(output.exitCode()).as(output.err()).isEqualTo(reason.isEmpty() ? 0 : 3);
      assertThat(output.err()).contains(reason);
    }
  }

  @Test
  void aRunThatWasTracedInPartDoesNotPassForAFasterOne() throws IOException {
    Path whole = record("whole", GatesTest::healthy);
    Path paused = flawed("paused");

    assertThat(run("diff --fail-over 5", whole, paused).err()).contains("only for a part of B");
    assertThat(run("diff --fail-over 5 --to 50ms", whole, paused).exitCode()).isZero();
    assertThat(run("diff --fail-over 5", paused, paused).exitCode()).isZero();
  }

  @Test
  void anOlderRunInTheFolderDoesNotRaiseTheBar() throws IOException {
    record("a/old", GatesTest::healthy);
    record(
        "a/new",
        app -> {
          app.trace.properties(DefinitionKind.PROCESS, "epochOffsetNs", "" + 9000 * MS);
          healthy(app);
        });
    Path before = folder.resolve("a");
    Path after = record("b", app -> steps(app, 10, 5 * MS, MIB));

    Output added = run("diff --fail-over 10 --on wall", before, after);
    assertThat(added.exitCode()).isEqualTo(3);
    assertThat(added.err()).contains("A holds 2 runs and B holds 1", "--latest");
    assertThat(added.out()).containsPattern("200 ms +150 ms .* wall time");
    assertThat(run("diff --fail-over 10 --on wall --latest", before, after).exitCode()).isOne();
  }

  @ParameterizedTest
  @CsvSource({
    "any, 1",
    "Leaked_Buffer, 1",
    "'failed-call,leaked-buffer --format json', 1",
    "failed-call, 0",
    "any --from 1ms, 0"
  })
  void findingsFailOnTheNamedRulesAlone(String options, int exitCode) throws IOException {
    Path trace =
        record(
            "leaks",
            app -> {
              app.at("app.Main.load:7").malloc(MIB);
              healthy(app.at("app.Main.main:3"));
            });
    Output output = run("findings --fail-on " + options, trace);

    assertThat(output.exitCode()).isEqualTo(exitCode);
    assertThat(output.err())
        .isEqualTo(exitCode == 0 ? "" : "hiptrace: leaked-buffer at app.Main.load:7: 1.00 MiB\n");
  }

  @ParameterizedTest
  @CsvSource({"any, 0", "framework-pool, 1"})
  void aPoolFailsOnlyIfItIsNamed(String rule, int exitCode) throws IOException {
    Path trace =
        record(
            "pool",
            app ->
                app.at(app.trace.path("app.Model.forward:1", "org.bytedeco.pytorch.Tensor.add:1"))
                    .malloc(MIB));
    assertThat(run("findings --fail-on " + rule, trace).exitCode()).isEqualTo(exitCode);
  }

  @ParameterizedTest
  @CsvSource({
    "none, any, ''",
    "LOST_BUFFER_FULL, failed-call, Lost 1 record",
    "GAP_BEFORE_HOOK, failed-call, before the agent could hook it",
    "attached, any, ''",
    "api=hipMalloc, sync-per-launch, left out calls",
    "domains=api, tiny-launches, left out ops",
    "domains=api, failed-call, ''",
    "threadsPaused=true, tiny-copies, Single threads were paused",
    "died, failed-call, The process died",
    "paused, failed-call, ''",
    "paused, leaked-buffer, tracing was paused",
    "tracedToExit=false, any, does not record the JVM",
    "tracedToExit=false, growing-memory, ''",
    "unreported, idle-host, never reported completion",
    "syncLaunches=true, any, syncLaunches=on",
    "syncLaunches=true, sync-per-launch, syncLaunches=on",
    "syncLaunches=true, 'gpu-fault,leaked-buffer', ''",
    "none, small-grid, compute units",
    "none, lock-wait, no samples",
    "LEFT_OUT_SAMPLES, lock-wait, samples of host threads",
    "LEFT_OUT_CONTEXTS, any, ''",
    "LEFT_OUT_CONTEXTS, any --context request=a, contexts left out",
    "LEFT_OUT_HAND_OVERS, any --context request=a, their contexts",
    "LEFT_OUT_NESTINGS, any --range main, ranges left out",
    "LEFT_OUT_PATHS, any --range main, paths left out",
    "LEFT_OUT_NAMES, any --kernel step, names of kernels",
    "jvmEvents=off, idle-gc, GC pauses were not recorded",
    "none, idle-safepoint, jvmEvents=jfr",
    "jvmEvents=jfr, idle-safepoint, ''",
    "unreadable, failed-call, Left out 1 folder",
    "none, any --context request=typo, No call or op was found"
  })
  void findingsDoNotPassIfTheTraceLacksWhatTheRuleNeeds(String flaw, String options, String reason)
      throws IOException {
    Output output = run("findings --fail-on " + options, flawed(flaw));

    assertThat(output.exitCode()).as(output.err()).isEqualTo(reason.isEmpty() ? 0 : 3);
    assertThat(output.err()).contains(reason);
  }

  @ParameterizedTest
  @CsvSource({"HIP, small-grid, 0", "HIP, page-migration, 3", "CUDA, page-migration, 0"})
  void migrationsCanBeRuledOutOnlyOnCuda(String runtime, String rule, int exitCode)
      throws IOException {
    try (Recording app = Recording.onKnownGpu(folder, 1)) {
      app.trace.properties(DefinitionKind.RUNTIME, "name", runtime);
      healthy(app.shape(1000, 256, 8));
    }
    assertThat(run("findings --fail-on " + rule, folder).exitCode()).isEqualTo(exitCode);
  }

  @ParameterizedTest
  @CsvSource({
    "findings --fail-on leak, leaked-buffer",
    "'findings --fail-on ,', rule",
    "findings --fail-on=, rule",
    "diff --on wall x, without --fail-over",
    "diff --fail-over 5 --on time x, 'not gpu, wall'",
    "'diff --fail-over 5 --on , x', --on",
    "diff --fail-over 5 --on idle --thread main x, cannot go with"
  })
  void aGateThatCouldNeverFailIsRefused(String words, String message) {
    Output output = run(words, folder);

    assertThat(output.exitCode()).isEqualTo(2);
    assertThat(output.err()).contains(message);
  }
}
