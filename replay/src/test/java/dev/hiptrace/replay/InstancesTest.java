package dev.hiptrace.replay;

import static dev.hiptrace.replay.Output.expected;
import static dev.hiptrace.replay.Recording.MS;
import static dev.hiptrace.replay.Recording.US;
import static dev.hiptrace.trace.HostSample.State.LOCKED;
import static dev.hiptrace.trace.HostSample.State.RUNNING;
import static dev.hiptrace.trace.HostSample.State.WAITING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.hiptrace.trace.JvmPause;
import dev.hiptrace.trace.encoding.Field;
import dev.hiptrace.trace.encoding.Flag;
import dev.hiptrace.trace.encoding.RecordKind;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code summary --by}. The it-tests module has a real server. */
class InstancesTest {
  private static final String SERVE = "app.Server.serve:10";
  private static final String INFER = "app.Model.infer:20";
  private static final int SLOW = 17;

  @TempDir Path folder;

  private JsonNode by(String what, String... options) {
    Stream<Object> command = Stream.of("summary", "--format=json", "--by", what, folder);
    return Output.ok(Stream.concat(command, Stream.of(options)).toArray()).json();
  }

  private static void span(Recording app, long beginNs, boolean handedOver) {
    long[] fields = app.fields(beginNs, app.now() - beginNs);
    fields[Field.FLAGS] |= handedOver ? Flag.HANDED_OVER.bit() : 0;
    app.trace.span(fields);
  }

  private static void infer(Recording app, long kernelNs) {
    app.at(SERVE, INFER).launch("gemm", kernelNs);
    app.sync();
  }

  private static void compute(Recording app, long ns) {
    app.at(app.trace.path(SERVE, "app.Text.tokenize:5")).spend(RUNNING, ns);
  }

  /** Each of 40 requests has a thread, an id, a range and a context, and 102 ms of usual work. */
  private void recordServer(Consumer<Recording> fault) throws IOException {
    try (Recording app = new Recording(folder)) {
      for (int i = 1; i <= 40; i++) {
        long beginNs = app.now();
        app.thread(i, "handler-" + i).externalId(i).inRanges("serve " + i);
        app.trace.context("request", "r" + i);
        compute(app, 2 * MS);
        if (i == SLOW) {
          fault.accept(app);
        }
        infer(app, 100 * MS);
        app.inRanges().range("serve " + i, beginNs);
        span(app, beginNs, false);
        app.trace.context();
        app.pass(5 * MS);
      }
    }
  }

  private static void plant(Recording app, String fault) {
    switch (fault) {
      case "gpu" -> app.at(SERVE, "app.Model.rerank:30").launch("sort", 60 * MS);
      case "waitingForGpu" -> {
        long beginNs = app.now();
        app.at(SERVE, "app.Model.drain:31").call("hipDeviceSynchronize sync", 60 * MS, _ -> {});
        app.trace.context();
        app.bareKernel(beginNs, 60 * MS);
        app.trace.context("request", "r" + SLOW);
      }
      case "locks" ->
          app.at(app.trace.path(SERVE, "app.Cache.get:40"))
              .block(LOCKED, "java.util.concurrent.locks.ReentrantLock", 60 * MS);
      case "gc" -> app.jvmPause(JvmPause.Cause.GC, 60 * MS);
      case "computing" -> compute(app, 60 * MS);
      case "allocating" ->
          app.at(SERVE, "app.Pool.grow:50").call("hipMalloc allocate", 60 * MS, _ -> {});
      case "unsampled" -> app.pass(60 * MS);
      default -> throw new IllegalArgumentException(fault);
    }
  }

  private static void assertParts(JsonNode parts, long... ms) {
    List<String> names = List.of("gpu", "waitingForGpu", "locks", "gc", "host", "between");
    for (int i = 0; i < names.size(); i++) {
      assertThat(parts.path(names.get(i) + "Ns").asLong())
          .as(names.get(i))
          .isCloseTo(ms[i] * MS, within(20 * US));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          gpu           | 160 |  0 |  0 |  0 |  2 | GPU time: sort at Model.rerank:30
          waitingForGpu | 100 | 60 |  0 |  0 |  2 | waiting for GPU: in hipDeviceSynchronize at Model.drain:31
          locks         | 100 |  0 | 60 |  0 |  2 | locks: waiting for a ReentrantLock at Cache.get:40
          gc            | 100 |  0 |  0 | 60 |  2 | GC
          computing     | 100 |  0 |  0 |  0 | 62 | host code: computing at Text.tokenize:5
          allocating    | 100 |  0 |  0 |  0 | 62 | host code: in hipMalloc at Pool.grow:50
          unsampled     | 100 |  0 |  0 |  0 | 62 | host code: not sampled, so it may be a lock
          """)
  void theReasonIsWhatIsUnusualThoughTheKernelTakesLonger(
      String fault, long gpu, long waiting, long locks, long gc, long host, String reason)
      throws IOException {
    recordServer(app -> plant(app, fault));
    JsonNode slowest = by("request").at("/slowest/0");

    assertParts(slowest.get("parts"), gpu, waiting, locks, gc, host, 0);
    assertThat(slowest.get("parts").valueStream().mapToLong(JsonNode::asLong).sum())
        .isEqualTo(slowest.get("durationNs").asLong());
    assertParts(slowest.get("usual"), 100, 0, 0, 0, 2, 0);
    assertThat(Output.ok("summary", "--by", "request", folder).out())
        .startsWith("By request: 40 instances, p50 102 ms, p99 162 ms, max 162 ms.\n")
        .containsPattern("reason\n *162 ms .* r17 +\\Q" + reason + "\\E\n")
        .contains("add --context=request=r17")
        .doesNotContain("between", "Uses of");
  }

  @ParameterizedTest
  @CsvSource({
    "' Request', r17, ",
    "ID, 17, ",
    "range, serve 17, serve *",
    "thread, handler-17, handler-*"
  })
  void eachSortFindsTheSlowOneAndAFilterForIt(String sort, String name, String kind)
      throws IOException {
    recordServer(app -> plant(app, "locks"));
    JsonNode instances = by(sort, "--top=3");
    JsonNode slowest = instances.at("/slowest/0");

    assertThat(instances.at("/time/count").asLong()).isEqualTo(40);
    assertThat(instances.at("/kinds/0/name").textValue()).isEqualTo(kind);
    assertThat(instances.get("slowest")).hasSize(3);
    assertThat(slowest.get("name").asText()).isEqualTo(name);
    assertParts(slowest.get("parts"), 100, 0, 60, 0, 2, 0);
    Stream<Object> filter = slowest.get("filter").valueStream().map(JsonNode::asText);
    JsonNode narrowed =
        Output.ok(Stream.concat(Stream.of("summary", "--format=json", folder), filter).toArray())
            .json();
    assertThat(narrowed.at("/total/ops").asLong()).isEqualTo(1);
    assertThat(narrowed.at("/locks/waitedNs").asLong()).isEqualTo(60 * MS);
  }

  @Test
  void aFilterChoosesInstancesAndDoesNotChangeTheirParts() throws IOException {
    recordServer(app -> plant(app, "locks"));

    assertParts(by("range", "--range=serve 17").at("/slowest/0/parts"), 100, 0, 60, 0, 2, 0);
    assertThat(by("id", "--context=request=r3").at("/time/count").asLong()).isEqualTo(1);
    assertThat(Output.ok("summary", "--by=request", "--thread=none", folder).err())
        .contains("no request passes the filters");
  }

  @Test
  void aRequestIsFollowedThroughAQueueToItsLastOp() throws IOException {
    try (Recording app = new Recording(folder)) {
      app.thread(9, "other").launch("long", 100 * MS);
      app.trace.context("request", "a b'c");
      long beginNs = app.now();
      compute(app.mainThread(), MS);
      span(app, beginNs, false);
      app.pass(70 * MS);
      beginNs = app.now();
      compute(app.thread(2, "pooled"), 4 * MS);
      app.launch("gemm", 10 * MS);
      span(app, beginNs, true);
    }

    assertParts(by("request").at("/slowest/0/parts"), 10, 25, 0, 0, 5, 70);
    assertThat(Output.ok("summary", "--by=request", folder).out())
        .containsPattern("70.0 ms +a b'c +between\n")
        .contains("pool's queue", "add '--context=request=a b'\\''c'");
  }

  @Test
  void aThreadThatWaitsForItsTaskIsNotTheReason() throws IOException {
    try (Recording app = new Recording(folder)) {
      app.trace.context("request", "1");
      long beginNs = app.now();
      app.pass(MS);
      compute(app.thread(2, "pooled"), 50 * MS);
      infer(app, MS);
      app.mainThread().at(app.trace.path(SERVE)).sample(WAITING, 52 * MS, _ -> {});
      span(app, beginNs, false);
    }

    assertThat(by("request").at("/slowest/0/reason"))
        .isEqualTo(expected("{'part':'host','what':'computing','line':'app.Text.tokenize:5'}"));
  }

  @Test
  void valuesThatComeAgainGetARowOverAllJvms() throws IOException {
    for (int pid = 1; pid <= 2; pid++) {
      try (Recording app = new Recording(folder.resolve("jvm" + pid), pid)) {
        for (int task = 0; task < 6; task++) {
          long beginNs = app.now();
          String stage = task < 4 ? "map" : "reduce";
          app.trace.context("stage", stage, "task", "" + task);
          infer(app.externalId(task), pid * 10L * MS - 2 * US);
          span(app, beginNs, false);
          app.trace.context("stage", stage);
          span(app, beginNs, false);
          span(app.flag(Flag.HAS_EXTERNAL_ID, false), beginNs, false);
        }
      }
    }
    JsonNode stages = by("stage");

    assertThat(stages.at("/values/0"))
        .isEqualTo(
            expected(
                "{'value':'map','uses':{'count':8,'totalNs':120000000,'meanNs':15000000,"
                    + "'p50Ns':10000000,'p99Ns':20000000,'maxNs':20000000},"
                    + "'ops':8,'opsNs':119984000}"));
    assertThat(stages.at("/slowest/0/filter"))
        .isEqualTo(expected("['--process=2','--context=stage=map']"));
    assertThat(stages.at("/slowest/0/parts").has("locksNs")).isFalse();
    assertThat(Output.ok("summary", "--by=stage", folder).out())
        .contains("Uses of each stage", "time on locks counts as host code");
  }

  @Test
  void rangesThatComeAgainKeepTheirNamesAndOwnTheirWorkersOps() throws IOException {
    try (Recording app = new Recording(folder)) {
      for (int step = 0; step < 3; step++) {
        long stepNs = app.now();
        for (int layer = 1; layer <= 2; layer++) {
          long beginNs = app.now();
          infer(app.mainThread(), MS);
          long workerNs = app.now();
          infer(app.worker("autograd"), layer * 10L * MS);
          app.range("aten::mm, op_id = " + step, workerNs);
          app.mainThread().range("layer " + layer, beginNs);
        }
        app.range("forward", stepNs);
        app.pass(US);
        app.range("step", stepNs);
      }
    }
    JsonNode ranges = by("range");

    assertThat(ranges.get("kinds").findValuesAsText("name"))
        .containsExactly("step", "forward", "aten::mm", "layer 2", "layer 1");
    // A range that fills a listed one would only repeat it.
    assertThat(ranges.get("slowest").findValuesAsText("name"))
        .startsWith("step", "step", "step", "layer 2", "layer 2", "layer 2", "aten::mm");
    assertParts(ranges.at("/slowest/6/parts"), 20, 0, 0, 0, 0, 0);
    assertParts(ranges.at("/slowest/0/parts"), 32, 0, 0, 0, 0, 0);
    assertParts(ranges.at("/slowest/3/parts"), 21, 0, 0, 0, 0, 0);
  }

  @Test
  void withoutRangesOfItsOwnAnApplicationsMethodsAreTimed() throws IOException {
    try (Recording app = new Recording(folder)) {
      infer(app, 10 * MS);
      long[] fields = app.fields(0, app.now());
      fields[Field.BEGIN_NS] = 1;
      fields[Field.NAME] = app.name("app.Server.serve");
      fields[Field.FLAGS] |= Flag.AUTOMATIC.bit();
      app.trace.add(RecordKind.RANGE, fields);
    }
    JsonNode slowest = by("range").at("/slowest/0");

    assertThat(slowest.get("name").asText()).isEqualTo("app.Server.serve");
    assertThat(slowest.get("beginNs").asLong()).isZero();
    assertThat(slowest.has("usual")).isFalse();
    assertParts(slowest.get("parts"), 10, 0, 0, 0, 0, 0);
  }

  @Test
  void timeInWhichTracingWasOffIsNotBlamedOnCode() throws IOException {
    recordServer(app -> app.pauseTracing(500 * MS));

    assertThat(by("request").at("/slowest/0/reason/what").asText()).contains("tracing was off");
  }

  @Test
  void moreRequestsThanAreKeptOpenAreEachCountedOnce() throws IOException {
    int requests = 210_000;
    try (Recording app = new Recording(folder)) {
      for (int i = 0; i < requests; i++) {
        app.trace.context("request", "r" + i);
        app.launch("k", i == 5 ? MS : US);
        app.pass(i == 5 ? MS : 0);
      }
    }
    JsonNode instances = by("request");

    assertThat(instances.at("/time/count").asLong()).isEqualTo(requests);
    assertThat(instances.at("/slowest/0/name").asText()).isEqualTo("r5");
    assertThat(instances.get("values")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void nonsenseInEveryFieldStillGivesPartsThatAddUp(long seed) throws IOException {
    Awkward.recordNonsense(folder, seed);

    for (String sort : List.of("thread", "range", "id")) {
      assertThat(by(sort).get("slowest"))
          .isNotEmpty()
          .allMatch(
              slow ->
                  slow.get("parts").valueStream().mapToLong(JsonNode::asLong).sum()
                      == slow.get("durationNs").asLong());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"reqest", "id"})
  void aKeyThatIsNotThereIsRefusedWithThoseThatAre(String key) throws IOException {
    try (Recording app = new Recording(folder)) {
      app.trace.context("request", "1", "id", "x");
      infer(app, MS);
    }
    Output refused = Output.of("summary", "--by", key, folder);

    assertThat(refused.exitCode()).isEqualTo(2);
    assertThat(refused.err()).contains("such as context:id, request");
    assertThat(by("context:id").at("/slowest/0/name").asText()).isEqualTo("x");
    assertThat(Output.of("summary", "--by", " ", folder).exitCode()).isEqualTo(2);
  }
}
