package dev.hiptrace.replay;

import static dev.hiptrace.replay.Output.expected;
import static dev.hiptrace.replay.Recording.MS;
import static dev.hiptrace.replay.Recording.US;
import static dev.hiptrace.trace.HostSample.State.LOCKED;
import static dev.hiptrace.trace.HostSample.State.RUNNING;
import static dev.hiptrace.trace.HostSample.State.SLEEPING;
import static dev.hiptrace.trace.HostSample.State.WAITING;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.hiptrace.replay.job.Filter;
import dev.hiptrace.replay.job.Job;
import dev.hiptrace.replay.summary.Remarks;
import dev.hiptrace.replay.summary.Summarizer;
import dev.hiptrace.replay.summary.Summary;
import dev.hiptrace.trace.Direction;
import dev.hiptrace.trace.HostSample;
import dev.hiptrace.trace.JvmPause;
import dev.hiptrace.trace.encoding.Field;
import dev.hiptrace.trace.encoding.Flag;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The summary's tables of idle time and of time on locks. */
class HostStacksTest {
  private static final String MAIN = "app.Main.main:3";
  private static final String INFER = "app.Main.infer:20";

  @TempDir Path folder;

  private static void spend(Recording app, HostSample.State state, long ms, String... frames) {
    app.at(app.trace.path(frames));
    for (int i = 0; i < ms; i++) {
      app.spend(state, MS);
    }
  }

  private static void infer(Recording app) {
    app.at(MAIN, INFER).launch("k", 10 * US);
    app.sync();
  }

  /** Ten times 30 ms of computing and 10 ms of sleep. */
  private void recordPipeline(long pid) throws IOException {
    try (Recording app = new Recording(folder.resolve("jvm" + pid), pid)) {
      infer(app);
      for (int i = 0; i < 10; i++) {
        spend(app, RUNNING, 10, MAIN, "app.Main.prepare:6", "app.Text.tokenize:11");
        spend(app, RUNNING, 20, MAIN, "app.Main.prepare:6", "app.Text.tokenize:12");
        spend(app, SLEEPING, 10, MAIN, "app.Main.fetch:7", "java.lang.Thread.sleep:0");
        infer(app);
      }
    }
  }

  private JsonNode summary() {
    return Output.ok("summary", "--format", "json", folder).json();
  }

  @Test
  void idleTimeGoesToStacksWithTheirLongestLinesAndAddsUpOverJvms() throws IOException {
    recordPipeline(1);
    recordPipeline(2);
    JsonNode summary = summary();

    assertThat(summary.at("/idle/stacks/0"))
        .isEqualTo(
            expected(
                "{'cause':'host','activity':'computing','line':'app.Text.tokenize:12',"
                    + "'callers':['app.Main.main:3','app.Main.prepare:6'],'ns':600000000}"));
    assertThat(summary.at("/idle/explainedNs").asLong())
        .isEqualTo(2 * summary.at("/devices/0/idleNs").asLong());
    assertThat(summary.has("samplesLeftOut")).isFalse();
    assertThat(Output.ok("summary", folder).out())
        .containsPattern(
            "600 ms +75.0% +computing +app.Text.tokenize:12 +Main.prepare:6 < Main.main:3\n")
        .containsPattern("200 ms +25.0% +sleeping +app.Main.fetch:7 +Main.main:3\n")
        .doesNotContain("on locks", "Another");
  }

  @Test
  void saysWhatNoSampleShowsAndWhatOtherThreadsDidMeanwhile() throws IOException {
    try (Recording app = new Recording(folder)) {
      app.copy(Direction.HOST_TO_DEVICE, 1000, Flag.PINNED, false);
      app.pass(2000 * MS);
      infer(app);
      for (int i = 0; i < 400; i++) {
        spend(app.mainThread(), WAITING, 1, MAIN, "app.Main.take:8");
        app.thread(2, "loader").at(app.trace.path("app.Loader.decode:30"));
        app.sample(RUNNING, MS, fields -> fields[Field.FLAGS] &= ~Flag.FEEDS_GPU.bit());
      }
      infer(app.mainThread());
      app.pass(300 * MS);
      infer(app);
      app.jvmPause(JvmPause.Cause.GC, 100 * MS);
      infer(app);
    }

    assertThat(Output.ok("summary", folder).out())
        .containsPattern("400 ms +50.0% +waiting +app.Main.take:8")
        .containsPattern("300 ms +37.5% +host code +app.Main.infer:20")
        .containsPattern("100 ms +12.5% +garbage collection +\\(all threads\\)\n")
        .contains(
            "For 400 ms of that, the thread waited while another was computing at app.Loader.decode:30.",
            "host code: no sample shows it",
            "Another 2.00 s of idle time lies in short gaps, or before the first kernel.");
  }

  @Test
  void timeOnLocksIsShownWhileTheGpuStaysBusy() throws IOException {
    try (Recording app = new Recording(folder)) {
      app.launch("k", 1000 * MS);
      for (int thread = 2; thread <= 4; thread++) {
        app.thread(thread, "worker-" + thread).at(app.trace.path(MAIN, "app.Model.lock:5"));
        app.block(LOCKED, "java.util.concurrent.locks.ReentrantLock", 75 * MS);
        app.spend(RUNNING, 25 * MS);
      }
    }

    assertThat(summary().at("/locks/waitedNs").asLong()).isEqualTo(225 * MS);
    assertThat(Output.ok("summary", folder).out())
        .containsPattern("225 ms +75.0% +3 +waiting for a ReentrantLock +app.Model.lock:5")
        .doesNotContain("GPU idle");
    assertThat(Output.ok("summary", "--thread", "worker-2", folder).out())
        .containsPattern("75.0 ms +75.0% +1 +waiting");
  }

  @Test
  void workThatAFilterHidesIsNoIdleTime() throws IOException {
    try (Recording app = new Recording(folder)) {
      infer(app);
      app.thread(2, "other").launch("long", 300 * MS);
      spend(app.mainThread(), RUNNING, 400, MAIN, "app.Text.tokenize:11");
      infer(app);
    }

    assertThat(Output.ok("summary", "--thread", "main", folder).out())
        .containsPattern("100 ms +100.0% +computing");
  }

  @Test
  void aTraceWithoutSamplesHasNeitherTable() throws IOException {
    try (Recording app = new Recording(folder)) {
      infer(app);
      app.pass(300 * MS);
      infer(app);
    }

    assertThat(summary().has("idle")).isFalse();
    assertThat(summary().has("locks")).isFalse();
  }

  @Test
  void aJobWithTooManyRecordsIsReadOnceAndSaysSo() throws IOException {
    recordPipeline(1);
    Summary summary = Summarizer.summarize(Job.open(folder, new Filter()), 1);

    assertThat(summary.idle()).isNull();
    assertThat(Remarks.of(summary).getFirst()).contains("two more passes", "--all");
  }
}
