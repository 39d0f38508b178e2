package dev.hiptrace.replay;

import static dev.hiptrace.replay.Recording.MIB;
import static dev.hiptrace.replay.Recording.MS;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.hiptrace.trace.encoding.DefinitionKind;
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

/** Which traces make a job, and what is said about them. */
class JobTest {
  @TempDir Path folder;

  private void record(long pid, long beginMs, long endMs, Consumer<Recording> program)
      throws IOException {
    try (Recording app = new Recording(folder.resolve("jvm" + pid), pid)) {
      app.trace.properties(DefinitionKind.PROCESS, "epochOffsetNs", "" + beginMs * MS);
      app.malloc(MIB);
      program.accept(app);
      app.pass((endMs - beginMs) * MS);
    }
  }

  private JsonNode answer(String... options) {
    return Output.ok(
            Stream.concat(Stream.of("memory", "--format", "json", folder), Stream.of(options))
                .toArray())
        .json();
  }

  private static List<String> caveats(JsonNode answer) {
    return answer.get("caveats").valueStream().map(JsonNode::asText).toList();
  }

  /** Each JVM is its first and last millisecond, and its {@code hiptrace run} if it has one. */
  @ParameterizedTest
  @CsvSource({
    "0-10 20-30, 2, 2",
    "0-10 20-30 25-28 40-50 45-60, 3, 4 5",
    "0-30 20-50, 1, 1 2",
    "0-30 20-50 40-60, 1, 2 3",
    "0-10-a 20-30-a, 1, 1 2",
    "0-10-a 20-30-b 40-50-b, 2, 2 3",
    "0-100-a 20-30-b 40-50-b, 1, 2 3",
    "0-10-a 20-30, 2, 2"
  })
  void severalRunsAreNamedAndLatestTakesTheNewest(String jvms, int runs, String latest)
      throws IOException {
    int pid = 0;
    for (String jvm : jvms.split(" ", -1)) {
      String[] parts = jvm.split("-", -1);
      record(
          ++pid,
          Long.parseLong(parts[0]),
          Long.parseLong(parts[1]),
          app -> {
            if (parts.length > 2) {
              app.trace.properties(DefinitionKind.PROCESS, "run", parts[2]);
            }
          });
    }

    assertThat(caveats(answer()))
        .hasSize(runs > 1 ? 1 : 0)
        .allMatch(line -> line.contains(runs + " runs") && line.contains("--latest"));
    JsonNode newest = answer("--latest");
    assertThat(newest.get("processes").findValuesAsText("process"))
        .containsExactlyInAnyOrder(latest.split(" ", -1));
    assertThat(caveats(newest)).noneMatch(line -> line.contains("added together"));
    assertThat(newest.findValues("timeNs").stream().mapToLong(JsonNode::asLong).min().orElseThrow())
        .as("times count from the newest run's start")
        .isLessThan(MS);
  }

  @Test
  void aFilteredAnswerSaysSoAndNothingAboutOtherProcesses() throws IOException {
    record(1, 0, 10, app -> app.trace.status(StatusWord.LOST_BUFFER_FULL, 7));
    record(2, 0, 10, _ -> {});

    assertThat(caveats(answer("--process", "2", "--from", "1500us", "--thread", "m*")))
        .containsExactly(
            "Filtered: this is only what passes --from 0.0015s --process 2 --thread m*.");
  }

  @ParameterizedTest
  @CsvSource({
    "request=a7, 2",
    "Request=A*, 6",
    "request=a7 request=b=1, 10",
    "request=* user=ann, 4",
    "user=a7, 0"
  })
  void contextTakesAnyValueOfOneKeyAndAllOfSeveralKeys(String tags, long mebibytes)
      throws IOException {
    record(
        1,
        0,
        10,
        app -> {
          app.trace.context("request", "a7");
          app.malloc(2 * MIB);
          app.trace.context("request", "a70", "user", "ann");
          app.malloc(4 * MIB);
          app.trace.context("request", "b=1");
          app.malloc(8 * MIB);
        });
    JsonNode answer = answer(("--context " + tags.replace(" ", " --context ")).split(" ", -1));

    assertThat(answer.at("/processes/0/deviceBytes").asLong()).isEqualTo(mebibytes * MIB);
    assertThat(caveats(answer)).singleElement().asString().contains("Filtered", "--context");
  }

  @Test
  void whatHoldsForManyJvmsIsSaidOnceWithTheirCount() throws IOException {
    for (int pid = 1; pid <= 20; pid++) {
      int number = pid;
      record(
          pid,
          0,
          10,
          app -> {
            app.pass(number * 100L * MS);
            app.pauseTracing(MS);
            app.trace.properties(DefinitionKind.PROCESS, "domains", "api");
            app.trace.status(StatusWord.LOST_BUFFER_FULL, number > 15 ? number : 0);
            app.trace.status(StatusWord.ENDED, number == 7 ? 0 : 1);
          });
    }

    assertThat(caveats(answer()))
        .satisfiesExactlyInAnyOrder(
            line ->
                assertThat(line)
                    .startsWith("5 of 20 processes (16, 17, 18, ...): Lost 90 records in all"),
            line ->
                assertThat(line)
                    .startsWith(
                        "All 20 processes; the figures are those of 1: Tracing was on for 110 ms"),
            line ->
                assertThat(line)
                    .isEqualTo("All 20 processes: Recording was narrowed by domains=api."),
            line -> assertThat(line).startsWith("Process 7: The process died"));
  }
}
