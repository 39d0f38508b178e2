package dev.hiptrace.replay;

import static dev.hiptrace.replay.Output.expected;
import static dev.hiptrace.replay.Recording.MIB;
import static dev.hiptrace.replay.Recording.MS;
import static dev.hiptrace.replay.Recording.START_NS;
import static dev.hiptrace.replay.Recording.US;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.hiptrace.trace.Direction;
import dev.hiptrace.trace.encoding.ChunkWord;
import dev.hiptrace.trace.encoding.Field;
import dev.hiptrace.trace.encoding.Flag;
import dev.hiptrace.trace.encoding.Layout;
import dev.hiptrace.trace.encoding.RecordKind;
import dev.hiptrace.trace.encoding.StatusWord;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SummaryTest {
  @TempDir Path folder;

  private JsonNode summary(String... options) {
    Stream<Object> command = Stream.of("summary", "--format", "json", folder);
    return Output.ok(Stream.concat(command, Stream.of(options)).toArray()).json();
  }

  /** Two callers of one kernel on device 0, then from 1 s on a worker on device 1. */
  private void recordModel() throws IOException {
    try (Recording app = new Recording(folder).simulated()) {
      long buffer = app.malloc(8 * MIB);
      app.free(app.malloc(4 * MIB));
      app.copy(Direction.HOST_TO_DEVICE, 1_000_000, Flag.PAGEABLE, false);
      app.inRanges("forward").externalId(7);
      for (int i = 1; i <= 100; i++) {
        app.at("app.Main.main:4", "app.Model.forward:10").launch("_Z4gemmPfi", i * MS / 100);
        app.at("app.Main.main:4", "app.Model.forward:11").launch("_Z4gemmPfi", 10 * US);
      }
      app.inRanges().flag(Flag.HAS_EXTERNAL_ID, false).at("app.Main.main:5").sync();
      app.free(buffer);
      app.pass(1000 * MS);
      app.thread(2, "worker-1").device(1).flag(Flag.PATH_EXACT, false);
      app.at("java.lang.Thread.run:1", "app.Worker.run:7").launch("relu", 2 * MS);
    }
  }

  @Test
  void splitsAKernelByCallerWithExactPercentiles() throws IOException {
    recordModel();
    JsonNode summary = summary();

    assertThat(summary.at("/kernels/0"))
        .isEqualTo(
            expected(
                "{'name':'gemm(float*, int)','caller':'app.Model.forward:10','time':{'count':100,"
                    + "'totalNs':50500000,'meanNs':505000,'p50Ns':500000,'p99Ns':990000,'maxNs':1000000},"
                    + "'launch':{'grid':[8,2,1],'block':[64,1,1],'sharedBytes':0,'differs':[]}}"));
    assertThat(summary.at("/kernels/2/caller").asText()).isEqualTo("app.Model.forward:11");
    assertThat(summary.at("/callers/0/cost"))
        .isEqualTo(expected("{'gpuNs':50500000,'ops':100,'callNs':200000,'calls':100,'bytes':0}"));
    assertThat(summary.at("/copies/0/gigabytesPerSecond").asDouble()).isEqualTo(10);
    assertThat(summary.at("/devices/0/peakMemoryBytes").asLong()).isEqualTo(12 * MIB);
    assertThat(summary.at("/devices/0/busyNs").asLong()).isEqualTo(51_600 * US);
    assertThat(summary.at("/ranges/0/cost/gpuNs").asLong()).isEqualTo(51_500 * US);
    assertThat(summary.at("/externalIds/0/cost/ops").asLong()).isEqualTo(200);
    assertThat(summary.at("/paths/inferred").asLong()).isEqualTo(2);
    assertThat(summary.at("/launchToStart/count").asLong()).isEqualTo(201);
  }

  @Test
  void workThatRunsAcrossFromOrToIsBusyTimeBetweenThem() throws IOException {
    try (Recording app = new Recording(folder)) {
      app.bareKernel(Recording.START_NS + MS, 10 * MS);
      app.bareKernel(Recording.START_NS + 15 * MS, 10 * MS);
    }
    JsonNode both = Output.ok("summary", "--format=json", "--from=5ms", "--to=17ms", folder).json();
    Output within = Output.ok("summary", "--format=json", "--from=5ms", "--to=7ms", folder);

    assertThat(both.at("/devices/0/busyNs").asLong()).isEqualTo(8 * MS);
    assertThat(both.at("/devices/0/idleNs").asLong()).isEqualTo(4 * MS);
    assertThat(both.at("/devices/0/ops").asLong()).isEqualTo(1);
    assertThat(both.get("caveats").toString()).contains("Filtered");
    assertThat(within.json().at("/devices/0/busyNs").asLong()).isEqualTo(2 * MS);
    assertThat(within.err()).isEmpty();
  }

  @Test
  void fitsOneScreenAndShowsTheCallTree() throws IOException {
    recordModel();
    String text = Output.ok("summary", folder).out();

    assertThat(text.lines()).hasSizeLessThanOrEqualTo(50);
    assertThat(text)
        .contains(
            "simulated",
            "  Main.main:4\n",
            "    Model.forward:10 > Hip.call:9\n",
            "3.7% inferred (stacks=all");
  }

  @ParameterizedTest
  @CsvSource({
    "--kernel, GEMM, 200",
    "--kernel, 'rel*', 1",
    "--kernel, gem, 0",
    "--thread, ' Worker-1 ', 1",
    "--thread, 1, 201",
    "--device, 1, 1",
    "--range, forward, 200",
    "--range, Worker.run, 1",
    "--from, '1 S', 1",
    "--to, 1000ms, 201",
    "--process, 42@test-host, 202"
  })
  void filtersKeepTheirOps(String option, String value, long ops) throws IOException {
    recordModel();
    assertThat(summary(option, value).at("/total/ops").asLong()).isEqualTo(ops);
  }

  @Test
  void overlappingOpsCountOnceInAnyOrder() throws IOException {
    try (Recording app = new Recording(folder)) {
      app.bareKernel(START_NS + 100, 50);
      app.bareKernel(START_NS + 10, 30);
      app.bareKernel(START_NS + 20, 40);
      app.bareKernel(START_NS + 25, 5);
      app.bareKernel(0, START_NS);
      app.pass(MS);
    }
    assertThat(summary().at("/devices/0/busyNs").asLong()).isEqualTo(100);
    assertThat(summary().at("/devices/0/idleNs").asLong()).isEqualTo(40);
  }

  @Test
  void busyAndIdleTimeStayExactPastTheGapsThatAreKept() throws IOException {
    try (Recording app = new Recording(folder)) {
      for (int i = 0; i < 600_000; i++) {
        app.bareKernel(app.now(), 3 * US);
        app.pass(10 * US);
      }
    }
    JsonNode summary = summary();
    assertThat(summary.at("/devices/0/busyNs").asLong()).isEqualTo(600_000 * 3 * US);
    assertThat(summary.at("/devices/0/idleNs").asLong()).isEqualTo(599_999 * 7 * US);
    assertThat(summary.at("/kernels/0/time/p99Ns").asLong()).isEqualTo(3 * US);
  }

  @Test
  void aRangeIsNotOpenForLongerThanTheTrace() throws IOException {
    try (Recording app = new Recording(folder)) {
      app.pass(3 * MS);
      app.range("main", START_NS - 500 * MS);
    }
    assertThat(summary().at("/ranges/0/openNs").asLong()).isEqualTo(3 * MS);
  }

  @Test
  void aPauseIsNotIdleTime() throws IOException {
    try (Recording app = new Recording(folder)) {
      app.launch("k", US);
      app.sync();
      app.pauseTracing(500 * MS);
      app.launch("k", US);
    }
    assertThat(summary().at("/devices/0/idleNs").asLong(-1)).isZero();
    assertThat(Output.ok("summary", folder).out())
        .contains("in 2 windows", "Windows: 0 ns to 4.00 us");
  }

  @Test
  void idleTimeIsUnknownAfterALoss() throws IOException {
    try (Recording app = new Recording(folder)) {
      app.launch("k", US);
      app.pass(MS);
      app.launch("k", US);
      app.trace.status(StatusWord.LOST_BUFFER_FULL, 1200);
    }
    assertThat(summary().at("/devices/0").has("idleNs")).isFalse();
    assertThat(Output.ok("summary", folder).out()).contains("Lost 1,200 records");
  }

  @Test
  void saysWhatWasUnderWayWhenTheProcessDied() throws IOException {
    ByteBuffer ring = ByteBuffer.allocate(Layout.CHUNK_BYTES).order(ByteOrder.LITTLE_ENDIAN);
    try (Recording app = new Recording(folder)) {
      app.launch("done", US);
      app.at("app.Main.main:8").launchOnly("hung");
      app.launchOnly("hung");
      app.trace.status(StatusWord.ENDED, 0);
      ring.putLong(ChunkWord.SEQUENCE.offset(), 99);
      ring.putLong(
          ChunkWord.CALL_SIGNATURE.offset(), app.trace.signature("hipDeviceSynchronize sync"));
      ring.putLong(ChunkWord.CALL_BEGIN_NS.offset(), app.now());
      ring.putLong(ChunkWord.CALL_PATH.offset(), app.path("app.Main.main:9"));
      ring.putLong(ChunkWord.CALL_THREAD_ID.offset(), 5);
      ring.putLong(ChunkWord.CALL_THREAD_NAME.offset(), app.name("trainer"));
    }
    Files.write(folder.resolve(Layout.RINGS_FILE), ring.array());

    assertThat(Output.ok("summary", folder).out())
        .contains("The process died")
        .containsPattern("in flight.*\n.*hipDeviceSynchronize +trainer +app.Main.main:9")
        .containsPattern("never reported completion.*\n +2 +hung +main +app.Main.main:8");
  }

  @Test
  void addsUpPcSamples() throws IOException {
    try (Recording app = new Recording(folder)) {
      for (long count : new long[] {30, 12}) {
        long[] sample = app.fields(app.now(), 0);
        sample[Field.NAME] = app.name("_Z4gemmPfi");
        sample[Field.SAMPLE_OFFSET] = 0x1a0;
        sample[Field.SAMPLE_STALL_REASON] = app.name("long_scoreboard");
        sample[Field.SAMPLE_COUNT] = count;
        app.trace.add(RecordKind.PC_SAMPLE, sample);
      }
    }
    assertThat(Output.ok("summary", folder).out())
        .containsPattern("42 +100.0% +0x1a0 +long_scoreboard +gemm\\(float");
  }

  @Test
  void aCopyFromHostToHostIsListedButIsNoGpuTime(@TempDir Path trace) throws IOException {
    try (Recording app = new Recording(trace)) {
      app.launch("gemm", MS);
      app.copy(Direction.HOST_TO_HOST, 50_000_000, Flag.PINNED, true);
      app.launch("gemm", MS);
    }
    JsonNode summary = Output.ok("summary", "--format", "json", trace).json();
    Path stacks = trace.resolve("stacks.txt");
    Output.ok("export", "--format", "collapsed", "--output", stacks, trace);

    assertThat(summary.at("/total/gpuNs").asLong()).isEqualTo(2 * MS);
    assertThat(summary.at("/callers/0/cost/gpuNs").asLong()).isEqualTo(2 * MS);
    assertThat(summary.at("/devices/0/busyNs").asLong()).isEqualTo(2 * MS);
    assertThat(summary.at("/devices/0/idleNs").asLong()).isEqualTo(5 * MS);
    assertThat(summary.at("/copies/0/time/totalNs").asLong()).isEqualTo(5 * MS);
    assertThat(stacks).content().contains("gemm").doesNotContain("host to host");
  }
}
