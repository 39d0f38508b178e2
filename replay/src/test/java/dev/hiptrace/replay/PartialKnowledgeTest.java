package dev.hiptrace.replay;

import static dev.hiptrace.replay.Recording.MIB;
import static dev.hiptrace.replay.Recording.MS;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.TraceBuilder;
import dev.hiptrace.trace.encoding.Field;
import dev.hiptrace.trace.encoding.Flag;
import dev.hiptrace.trace.encoding.RecordKind;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What is said of a trace whose oldest records are gone, or that outgrows a table. */
class PartialKnowledgeTest {
  /** Ids this far apart are on different pages of the ledger, and so many overfill it. */
  private static final long ID_STEP = 1024;

  private static final int MANY_LAUNCHES = 140_000;

  @TempDir Path folder;

  private JsonNode json(String command) {
    return Output.ok(command, "--format", "json", folder).json();
  }

  private static void answer(Recording app, long[] launch, long durationNs) {
    long[] op = app.fields(app.now(), durationNs);
    op[Field.CORRELATION_ID] = launch[Field.CORRELATION_ID];
    op[Field.OP_KIND] = GpuOp.Kind.KERNEL.ordinal();
    app.trace.add(RecordKind.OP, op);
    app.pass(durationNs);
  }

  /**
   * A quiet thread allocates and launches, and a kernel of its own is on record. The free, the
   * launch's op and a second of GPU work age out. Then come two idle gaps of 200 ms, and a leak.
   */
  private void recordAgedTrace(boolean hangs) throws IOException {
    try (Recording app = new Recording(folder)) {
      app.trace.ring(1);
      app.launch("old", MS);
      long buffer = app.at("app.Main.quiet:5").malloc(MIB);
      long[] launch = app.launchOnly("answered");
      app.trace.ring(0);
      answer(app, launch, 1000 * MS);
      app.free(buffer);
      app.trace.seal();
      app.trace.startQueue();
      for (int chunk = 0; chunk < 2; chunk++) {
        app.mark("tick");
        app.trace.seal();
      }
      for (int gap = 0; gap < 2; gap++) {
        app.pass(200 * MS);
        app.at("app.Main.late:8").launch("late", MS);
        app.sync();
      }
      app.at("app.Main.leak:9").malloc(2 * MIB);
      if (hangs) {
        app.launchOnly("hung");
      }
    }
    TraceBuilder.deleteQueue(folder, 1);
  }

  @Test
  void aLaunchWhoseOpAgedOutHidesNoIdleTimeAndAgedOutWorkMakesNone() throws IOException {
    recordAgedTrace(false);
    JsonNode summary = json("summary");

    assertThat(summary.at("/processes/0/unreportedLaunches")).isEmpty();
    assertThat(summary.at("/devices/0/idleNs").asLong()).isBetween(400 * MS, 401 * MS);
    assertThat(summary.get("caveats").toString()).contains("count only from 1.00 s on");
    assertThat(json("findings").findValuesAsText("rule")).contains("idle-host");
  }

  @Test
  void aFreeThatAgedOutMakesNoLeakAndALaterLeakIsFound() throws IOException {
    recordAgedTrace(false);

    assertThat(json("findings").get("findings"))
        .filteredOn(finding -> finding.get("rule").asText().equals("leaked-buffer"))
        .extracting(finding -> finding.get("caller").asText())
        .containsExactly("app.Main.leak:9");
  }

  @Test
  void aLaterLaunchThatNeverReportsIsStillNamed() throws IOException {
    recordAgedTrace(true);

    assertThat(json("summary").at("/processes/0/unreportedLaunches").findValuesAsText("name"))
        .containsExactly("hung");
  }

  @Test
  void aRunThatLostItsOldestOpsCannotPassForAFasterOne() throws IOException {
    recordAgedTrace(false);

    assertThat(Output.of("diff", "--fail-over", "10", folder, folder).exitCode()).isEqualTo(3);
  }

  private void recordManyLaunches(boolean answered) throws IOException {
    try (Recording app = new Recording(folder)) {
      for (long i = 1; i <= MANY_LAUNCHES; i++) {
        long id = i * ID_STEP;
        long[] launch =
            app.call(
                "hipLaunchKernel launch",
                Recording.CALL_NS,
                fields -> {
                  fields[Field.CORRELATION_ID] = id;
                  fields[Field.FLAGS] |= Flag.AWAITS_OP.bit();
                });
        if (answered || i <= 2) {
          answer(app, launch, 1000);
        }
      }
    }
  }

  @Test
  void launchesThatAreAnsweredDoNotFillTheLedger() throws IOException {
    recordManyLaunches(true);
    JsonNode summary = json("summary");

    assertThat(summary.get("caveats")).isEmpty();
    assertThat(summary.at("/processes/0/unreportedLaunches")).isEmpty();
    assertThat(summary.at("/devices/0/idleNs").asLong())
        .isEqualTo((MANY_LAUNCHES - 1) * Recording.CALL_NS);
  }

  @Test
  void aFullLedgerIsSaidAndLeavesIdleTimeUnknown() throws IOException {
    recordManyLaunches(false);
    JsonNode summary = json("summary");

    assertThat(summary.get("caveats").toString()).contains("too many launches");
    assertThat(summary.at("/devices/0/idleNs").isNumber()).isFalse();
    assertThat(summary.at("/processes/0/unreportedLaunches/0/count").asLong())
        .isBetween(131_000L, 131_072L);
  }

  @Test
  void tooManyLiveBuffersAreSaid() throws IOException {
    try (Recording app = new Recording(folder)) {
      for (int i = 0; i <= 1 << 19; i++) {
        app.malloc(1);
      }
    }

    assertThat(json("findings").get("caveats").toString()).contains("too many buffers");
  }

  @Test
  void onlyTheLastWindowsAreKeptAndThatIsSaid() throws IOException {
    try (Recording app = new Recording(folder)) {
      app.pauseTracing(MS);
      for (int i = 0; i < 200_000; i++) {
        app.trace.add(RecordKind.WINDOW, app.fields(Recording.START_NS + 1 + 2L * i, 1));
      }
    }

    assertThat(json("findings").get("caveats").toString())
        .contains("in 200,002 windows", "Only the last 200,000 windows");
  }
}
