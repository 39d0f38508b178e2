package dev.hiptrace.replay.live;

import static dev.hiptrace.replay.Recording.MIB;
import static dev.hiptrace.replay.Recording.MS;
import static dev.hiptrace.replay.Recording.START_NS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hiptrace.replay.Recording;
import dev.hiptrace.replay.job.Filter;
import dev.hiptrace.replay.job.Job;
import dev.hiptrace.replay.terminal.Failure;
import dev.hiptrace.trace.TraceBuilder;
import dev.hiptrace.trace.encoding.DefinitionKind;
import dev.hiptrace.trace.encoding.Field;
import dev.hiptrace.trace.encoding.Layout;
import dev.hiptrace.trace.encoding.RecordKind;
import dev.hiptrace.trace.encoding.StatusWord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

/** The views of a trace that grows, one for each second, under a clock that the test moves. */
class BoardTest {
  private static final long SECOND = 1000 * MS;

  @TempDir Path folder;
  private LiveRecording jvm;
  private Recording app;
  private Board board;
  private long clockNs;

  @BeforeEach
  void watch() throws IOException {
    jvm = new LiveRecording(folder.resolve("first"), 42);
    app = jvm.app;
    app.free(app.malloc(MIB));
    jvm.runUntil(2000);
    board = new Board(Job.open(folder, new Filter()), List.of(folder), SECOND, () -> clockNs);
    board.catchUp();
    assertThat(views()).hasSize(1);
    jvm.runUntil(3000);
    assertThat(views()).hasSize(1);
  }

  @AfterEach
  void close() throws IOException {
    board.close();
    jvm.close();
  }

  /** Those that are due, with single spaces. */
  private List<String> views() throws IOException {
    board.poll();
    List<String> views = new ArrayList<>();
    for (var next = board.nextInterval(); next.isPresent(); next = board.nextInterval()) {
      views.add(text(next.get()));
    }
    return views;
  }

  private static String text(Picture picture) {
    return String.join("\n", new TopText(picture).lines(10, 160)).replaceAll(" +", " ") + "\n";
  }

  /** Runs on, and gives the views from the second that begins 3 s after the start. */
  private List<String> viewsAt(long sinceStartMs) throws IOException {
    jvm.runUntil(sinceStartMs);
    List<String> views = views();
    return views.subList(1, views.size());
  }

  @Test
  void aKernelGivesEachSecondItsPartAndCountsWhereItEnds() throws IOException {
    app.at("app.Model.load:7").malloc(3 * MIB);
    app.free(app.malloc(MIB));
    app.pass(START_NS + 3750 * MS - Recording.CALL_NS - app.now());
    app.at("app.Model.step:9").launch("_Z4gemmPfi", 1500 * MS);
    app.bareKernel(START_NS + 3500 * MS, 400 * MS);

    List<String> views = viewsAt(7000);

    assertThat(views).hasSize(3).noneMatch(view -> view.contains(">="));
    assertThat(views.get(0))
        .contains(
            ", for 1.00 s: 1 JVM running",
            "50.0% 1 4 3.00 MiB 0 running 42 GPU 0, Test GPU",
            "250 ms 0 1 2.00 us Model.step:9",
            "0 ns 0 3 6.00 us Model.load:7",
            "250 ms 0 gemm(float*, int)");
    assertThat(views.get(1)).contains("100.0% 0 0 3.00 MiB", "1.00 s 0 gemm");
    assertThat(views.get(2)).contains("25.0% 1 0 3.00 MiB", "250 ms 1 gemm");
    assertThat(text(board.totals())).contains("Totals: ", "25.0% 2 6 3.00 MiB", "1.50 s 1 gemm");
  }

  @Test
  void aKernelThatHasNotEndedIsNotTakenForAnIdleGpu() throws IOException {
    long[] endless = app.launchOnly("endless");
    app.stream(7).launch("short", 100 * MS);

    assertThat(viewsAt(6000))
        .satisfiesExactly(
            first -> assertThat(first).contains(">=10.0% 1 2", ">= marks"),
            second -> assertThat(second).contains(">=0.0% 0 0"));

    long[] op = app.fields(endless[Field.BEGIN_NS], 2500 * MS);
    op[Field.CORRELATION_ID] = endless[Field.CORRELATION_ID];
    app.trace.add(RecordKind.OP, op);
    jvm.runUntil(7000);
    assertThat(views()).singleElement().asString().contains("50.0% 1 0").doesNotContain(">=");
  }

  @Test
  void aLossIsNamedFromThenOnAndMarksOnlyTheSecondsThatItCanLieIn() throws IOException {
    app.launchOnly("its op is lost");
    app.trace.status(StatusWord.LOST_BUFFER_FULL, 7);
    assertThat(viewsAt(5500)).singleElement().asString().contains(">=0.0%");
    jvm.runUntil(8000);

    List<String> views = views();

    assertThat(views).hasSize(3).allMatch(view -> view.contains("Lost 7 records: they came"));
    assertThat(views.get(1)).contains(">=0.0%");
    assertThat(views.get(2)).contains(" 7 running").doesNotContain(">=");
  }

  @Test
  void recordsThatWereDeletedBeforeTheyCouldBeReadAreALoss() throws IOException {
    app.trace.seal();
    app.trace.startQueue();
    app.launch("deleted", MS);
    app.trace.seal();
    app.trace.startQueue();
    TraceBuilder.deleteQueue(folder.resolve("first"), 1);
    TraceBuilder.deleteQueue(folder.resolve("first"), 2);

    assertThat(viewsAt(5000).getFirst()).contains("Lost 2 records: the oldest were deleted");
  }

  @Test
  void aShortStallIsWaitedForAndALongOneShown() throws IOException {
    clockNs += 2 * SECOND;
    assertThat(views()).isEmpty();

    clockNs += 2 * SECOND;
    assertThat(views()).hasSize(2).allMatch(view -> view.contains("1 JVM silent"));

    app.trace.status(StatusWord.WINDOW_BEGIN_NS, 0);
    jvm.runUntil(7000);
    assertThat(views()).hasSize(2).allMatch(view -> view.contains("1 JVM paused\n>= marks"));
  }

  @Test
  void aReaderThatIsFarBehindSkipsSecondsAndKeepsTheTotals() throws IOException {
    for (int second = 4; second <= 203; second++) {
      app.launch("steady", 500 * MS);
      jvm.runUntil(1000L * second);
    }

    assertThat(views())
        .hasSizeBetween(Intervals.MAX_OPEN - 2, Intervals.MAX_OPEN)
        .allMatch(view -> view.contains("50.0% 1 1"));
    assertThat(text(board.totals())).contains("100 s 200 steady");
  }

  @Test
  void aJvmThatJoinsIsShownAndOneThatDiesLeavesAfterItsLastSecond() throws IOException {
    try (LiveRecording late = new LiveRecording(folder.resolve("deeper/late"), 43)) {
      Files.createSymbolicLink(folder.resolve("circle"), folder);
      app.malloc(MIB);
      app.launch("shared", 100 * MS);
      jvm.runUntil(3500);
      jvm.kill();
      late.runUntil(3000);
      late.app.launch("shared", 200 * MS);
      late.runUntil(6000);

      List<String> views = views();

      assertThat(views).hasSize(3);
      assertThat(views.get(1))
          .contains("1 JVM running, 1 JVM died", "20.0% 1 1 0 B 0 running 43", "300 ms 2 shared")
          .contains("10.0% 1 2 0 B 0 died 42");
      assertThat(views.get(0)).contains("2 JVMs running");
      assertThat(views.get(2)).doesNotContain("died");
      assertThat(text(board.totals())).contains("died 42", "300 ms 2 shared");
      assertThat(board.isRunning()).isTrue();
    }
    views();
    assertThat(board.isRunning()).isFalse();
  }

  @Test
  void aJvmThatJoinsMustPassTheFilter() throws IOException {
    Job job = Job.open(folder, CommandLine.populateCommand(new Filter(), "--process", "4*"));
    Arrivals arrivals = new Arrivals(job, List.of(folder));
    for (int pid : List.of(42, 50)) {
      try (Recording late = new Recording(folder.resolve("late" + pid), pid)) {
        late.trace.properties(DefinitionKind.PROCESS, "epochOffsetNs", "0");
      }
    }

    assertThat(arrivals.find()).singleElement().matches(late -> late.label().startsWith("42#"));
    assertThat(arrivals.find()).isEmpty();
  }

  @Test
  void aTraceThatIsDeletedUnderItsReaderIsABadTrace() throws IOException {
    Files.delete(folder.resolve("first").resolve(Layout.STATUS_FILE));

    assertThatThrownBy(board::poll)
        .hasMessageContaining("status: no such file")
        .matches(e -> ((Failure) e).exitCode() == Failure.BAD_TRACE);
  }

  @Test
  void countersNeverFallNorJumpWhenAKernelOvertakesAnother() throws IOException {
    Metrics metrics = new Metrics(1);
    app.launch("early", 3 * MS);
    app.launch("late", 2 * MS);
    app.malloc(MIB);
    jvm.runUntil(5000);
    board.poll();
    assertThat(metrics.update(board.totals()))
        .contains(
            "hiptrace_kernel_gpu_seconds_total{kernel=\"early\"} 0.003000000\n",
            "hiptrace_kernel_gpu_seconds_total{kernel=\"(others)\"} 0.002000000\n",
            "hiptrace_gpu_memory_bytes{process=\"42@test-host\",device=\"0\"} 1048576\n",
            "hiptrace_tracing{process=\"42@test-host\"} 1\n");

    board.forgetCosts();
    app.launch("early", MS);
    app.launch("late", 10 * MS);
    jvm.runUntil(6000);
    board.poll();

    assertThat(metrics.update(board.totals()))
        .contains(
            "hiptrace_kernel_gpu_seconds_total{kernel=\"late\"} 0.010000000\n",
            "hiptrace_kernel_gpu_seconds_total{kernel=\"(others)\"} 0.003000000\n",
            "hiptrace_gpu_busy_seconds_total{process=\"42@test-host\",device=\"0\"} 0.016000000\n")
        .doesNotContain("early");
  }
}
