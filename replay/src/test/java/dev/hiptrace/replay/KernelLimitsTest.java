package dev.hiptrace.replay;

import static dev.hiptrace.replay.Output.expected;
import static dev.hiptrace.replay.Recording.COUNTER_NS;
import static dev.hiptrace.replay.Recording.MIB;
import static dev.hiptrace.replay.Recording.MS;
import static dev.hiptrace.replay.Recording.START_NS;
import static dev.hiptrace.replay.Recording.US;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import dev.hiptrace.trace.Migration;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KernelLimitsTest {
  // Percentages of SMs, warps, issue, tensor, DRAM read and DRAM write.
  private static final int[] COPYING = {100, 79, 9, 0, 46, 45};
  private static final int[] COMPUTING = {100, 61, 97, 0, 0, 0};

  @TempDir Path folder;

  private JsonNode kernel(String name, String... options) {
    Stream<Object> command = Stream.of("summary", "--format", "json", folder);
    return Output.ok(Stream.concat(command, Stream.of(options)).toArray())
        .json()
        .get("kernels")
        .valueStream()
        .filter(row -> row.get("name").asText().equals(name))
        .findFirst()
        .orElseThrow();
  }

  private String verdict(String name, String... options) {
    return kernel(name, options).at("/limit/verdict").asText();
  }

  /** Runs a kernel alone, while the counters read these values. */
  private static void run(Recording app, String kernel, long durationNs, int... percentages) {
    long beginNs = app.now();
    app.launch(kernel, durationNs);
    app.sync();
    app.counters(beginNs, app.now(), percentages);
    app.pass(MS);
  }

  @Test
  void showsTheLongestLaunchsShapeAndMarksWhatDiffers() throws IOException {
    try (Recording app = Recording.onKnownGpu(folder, 42)) {
      app.using(40, 4096).shape(10, 100, 4).launch("varied", MS);
      app.shape(500, 100, 4).launch("varied", 3 * MS);
      app.shape(20, 100, 4).launch("varied", 2 * MS);
      app.using(0, 0).shape(4, 32, 0).launch("unknown", MS);
    }

    // Four blocks of four warps are 512 of 2,048 threads.
    assertThat(kernel("varied").get("launch"))
        .isEqualTo(
            expected(
                "{'grid':[500,1,1],'block':[100,1,1],'registers':40,'sharedBytes':4096,"
                    + "'occupancy':0.25,'differs':['grid']}"));
    assertThat(kernel("varied").has("limit")).isFalse();
    assertThat(Output.ok("summary", folder).out())
        .containsPattern("500\\* +100 +40 +4.00 KiB +25.0% +varied")
        .containsPattern("4 +32 +- +0 B +- +unknown")
        .contains("* differs between launches")
        .doesNotContain("Limit");
  }

  @ParameterizedTest
  @CsvSource({
    "100,  9,  0, 30, 30, memory-bound",
    "100, 97,  0,  0,  0, compute-bound",
    "100, 20, 60, 10, 10, compute-bound",
    "100, 65,  0, 40, 40, memory-bound",
    "100, 90,  0, 35, 35, compute-bound",
    " 49,  1,  0,  0,  0, underfilled",
    " 50, 59, 59, 30, 29, no clear limit"
  })
  void theBusiestUnitGivesTheVerdict(
      int sms, int issue, int tensor, int read, int write, String verdict) throws IOException {
    try (Recording app = Recording.onKnownGpu(folder, 42)) {
      run(app, "k", 2 * MS, sms, 50, issue, tensor, read, write);
    }
    assertThat(verdict("k")).isEqualTo(verdict);
  }

  @Test
  void eachLineOfAKernelGetsTheCountersOfItsOwnLaunches() throws IOException {
    try (Recording app = Recording.onKnownGpu(folder, 42)) {
      run(app.at("app.Main.main:4"), "k", 4 * MS, COPYING);
      run(app.at("app.Main.main:5"), "k", 2 * MS, COMPUTING);
    }

    assertThat(kernel("k").get("limit"))
        .isEqualTo(
            expected(
                "{'verdict':'memory-bound','counters':{'samples':20,'smsActive':1.0,"
                    + "'warpsActive':0.79,'issue':0.09,'tensor':0.0,'dramRead':0.46,"
                    + "'dramWrite':0.45,'dramBytesPerSecond':1820000000000,"
                    + "'pcieReadBytesPerSecond':10000000,'pcieWriteBytesPerSecond':5000000}}"));
    assertThat(Output.ok("summary", folder).out())
        .containsPattern("91.0% +1820 +9.0% +0.0% +memory-bound +k +Main.main:4")
        .containsPattern("97.0% +0.0% +compute-bound +k +Main.main:5");
  }

  @Test
  void theBriefestLaunchesAreJudgedOnlyWhereTheyFillSamples() throws IOException {
    try (Recording app = Recording.onKnownGpu(folder, 42)) {
      for (int i = 0; i < 100; i++) {
        app.launch("backToBack", 20 * US);
      }
      app.sync();
      // One long launch must not speak for the many short ones.
      app.launch("sparse", 2 * COUNTER_NS);
      app.sync();
      for (int i = 0; i < 1000; i++) {
        app.launch("sparse", 5 * US);
        app.pass(100 * US);
      }
      app.counters(START_NS, app.now(), COPYING);
      app.launch("late", MS);
    }

    assertThat(verdict("backToBack")).isEqualTo("memory-bound");
    assertThat(kernel("sparse").get("limit")).isEqualTo(expected("{'verdict':'too short'}"));
    assertThat(verdict("late")).isEqualTo("not sampled");
  }

  /** Steps of a 30 us copy, a pause, 50 us of arithmetic and a pause, sampled as a GPU would. */
  private void recordShortKernels(int steps) throws IOException {
    int stepUs = 173;
    try (Recording app = Recording.onKnownGpu(folder, 42)) {
      for (int step = 0; step < steps; step++) {
        app.launch("copy", 30 * US);
        app.pass(38 * US);
        app.launch("multiply", 50 * US);
        app.pass((stepUs - 42) * US);
      }
      for (int fromUs = 0; fromUs < steps * stepUs; fromUs += 200) {
        int[] sums = new int[COPYING.length];
        for (int us = fromUs; us < Math.min(fromUs + 200, steps * stepUs); us++) {
          int at = us % stepUs - 2;
          for (int unit = 0; unit < sums.length; unit++) {
            sums[unit] += at >= 0 && at < 30 ? COPYING[unit] : 0;
            sums[unit] += at >= 40 && at < 90 ? COMPUTING[unit] : 0;
          }
        }
        long beginNs = START_NS + fromUs * US;
        app.counters(
            beginNs,
            beginNs + COUNTER_NS,
            IntStream.of(sums).map(sum -> (sum + 100) / 200).toArray());
      }
    }
  }

  @Test
  void kernelsThatShareEverySampleAreEstimatedFromManyOfThem() throws IOException {
    recordShortKernels(3000);
    JsonNode copy = kernel("copy").get("limit");

    assertThat(copy.get("estimated").asBoolean()).isTrue();
    assertThat(copy.at("/counters/issue").asDouble()).isCloseTo(0.09, within(0.02));
    assertThat(copy.at("/counters/dramBytesPerSecond").asDouble())
        .isCloseTo(1.82e12, withinPercentage(3));
    assertThat(Output.ok("summary", folder).out())
        .containsPattern("memory-bound ~ +copy")
        .containsPattern("compute-bound ~ +multiply")
        .contains("~ estimated from");
  }

  @Test
  void aFewSharedSamplesGiveNoEstimate() throws IOException {
    recordShortKernels(20);

    assertThat(verdict("copy")).isEqualTo("too short");
    assertThat(verdict("multiply")).isEqualTo("too short");
  }

  @Test
  void shortKernelsThatRunSideBySideAreNotEstimated() throws IOException {
    try (Recording app = Recording.onKnownGpu(folder, 42)) {
      app.bareKernel(app.now(), 300 * MS);
      for (int i = 0; i < 2000; i++) {
        app.launch("beside", 50 * US);
        app.pass(123 * US);
      }
      app.counters(START_NS, app.now(), COPYING);
    }

    assertThat(verdict("beside")).isEqualTo("overlaps others");
  }

  @Test
  void workThatAFilterHidesStillOverlaps() throws IOException {
    try (Recording app = Recording.onKnownGpu(folder, 42)) {
      app.bareKernel(app.now(), 3 * MS);
      run(app, "k", 2 * MS, COPYING);
    }

    assertThat(verdict("k")).isEqualTo("overlaps others");
    assertThat(verdict("kernel")).isEqualTo("overlaps others");
    assertThat(verdict("k", "--kernel", "k")).isEqualTo("overlaps others");
  }

  @Test
  void anotherProcessOverlapsOnlyOnTheSameGpu() throws IOException {
    try (Recording app = Recording.onKnownGpu(folder.resolve("a"), 1);
        Recording neighbour = Recording.onKnownGpu(folder.resolve("b"), 2)) {
      run(app, "disturbed", 2 * MS, COPYING);
      run(app, "alone", 2 * MS, COPYING);
      neighbour.launch("same", 2 * MS);
      neighbour.device(1).launch("elsewhere", 9 * MS);
    }

    assertThat(verdict("disturbed")).isEqualTo("overlaps others");
    assertThat(verdict("alone")).isEqualTo("memory-bound");
    assertThat(verdict("elsewhere")).isEqualTo("not sampled");
  }

  @Test
  void aLongTraceKeepsSamplesFromItsWholeLength() throws IOException {
    try (Recording app = Recording.onKnownGpu(folder, 42)) {
      run(app, "first", 10 * COUNTER_NS, COMPUTING);
      run(app, "middle", 510_000 * COUNTER_NS, COPYING);
      run(app, "last", 10 * COUNTER_NS, COMPUTING);
    }
    JsonNode summary = Output.ok("summary", "--format", "json", folder).json();

    assertThat(summary.findValuesAsText("verdict"))
        .containsExactly("memory-bound", "compute-bound", "compute-bound");
    assertThat(summary.findValuesAsText("samples")).containsExactly("255000", "5", "5");
    assertThat(summary.get("caveats").toString()).contains("at most 500,000 samples");
  }

  @Test
  void migrationsAreListedWithTheCopiesAndAreNoGpuTime() throws IOException {
    try (Recording app = new Recording(folder)) {
      app.launch("k", 10 * MS);
      app.migration(Migration.Kind.DEVICE_FAULTS, app.now(), 9 * MS, 0, 700);
      app.migration(Migration.Kind.TO_DEVICE, app.now(), MS, 2 * MIB, 0);
      app.migration(Migration.Kind.TO_DEVICE, app.now() + MS, MS, 2 * MIB, 0);
      app.migration(Migration.Kind.HOST_FAULT, app.now() + 11 * MS, 0, 0, 1);
    }
    JsonNode summary = Output.ok("summary", "--format", "json", folder).json();

    assertThat(summary.at("/total/gpuNs").asLong()).isEqualTo(10 * MS);
    assertThat(summary.get("copies").findValuesAsText("kind"))
        .containsExactly("devicePageFaults", "migration", "hostPageFaults");
    assertThat(Output.ok("summary", folder).out())
        .containsPattern("700 +device page faults")
        .containsPattern("4.00 MiB +2.10 +- +host to device, migrated");
    assertThat(Output.ok("summary", "--device", "1", folder).out()).doesNotContain("migrated");
  }
}
