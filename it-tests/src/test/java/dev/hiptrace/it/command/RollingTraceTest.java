package dev.hiptrace.it.command;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.hiptrace.it.harness.App;
import dev.hiptrace.it.harness.Build;
import dev.hiptrace.it.harness.Running;
import dev.hiptrace.trace.ContextSpan;
import dev.hiptrace.trace.Lost;
import dev.hiptrace.trace.Mark;
import dev.hiptrace.trace.Playback;
import dev.hiptrace.trace.Trace;
import dev.hiptrace.trace.TraceRecord;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Reading a trace while {@code maxSize} deletes every queue that it had at the start. */
class RollingTraceTest {
  /** Each busy mark comes with the span of its external id. One more is the quiet mark. */
  private static final long RECORDS_PER_ROUND = 2L * Rolling.MARKS_PER_ROUND + 1;

  @TempDir Path folder;
  private Running app;
  private Trace trace;
  private int rounds;

  private static final class Count implements Consumer<TraceRecord> {
    final List<Lost> losses = new ArrayList<>();
    long seen;

    @Override
    public void accept(TraceRecord record) {
      seen += record instanceof Mark || record instanceof ContextSpan ? 1 : 0;
      if (record instanceof Lost lost) {
        losses.add(lost);
      }
    }

    long seenOrAgedOut() {
      assertThat(losses).extracting(Lost::cause).containsExactly(Lost.Cause.AGED_OUT);
      return seen + losses.getFirst().count().orElseThrow();
    }
  }

  @BeforeEach
  void start() throws IOException {
    app =
        App.of(folder, Rolling.class)
            .options("maxSize=8m,overflow=wait,jvmEvents=off,samples=off")
            .start();
    roll();
    trace = Trace.find(folder.resolve("hiptrace-out")).getFirst();
  }

  @AfterEach
  void stop() {
    app.close();
  }

  private void roll() {
    app.send("");
    app.awaitOutput("round " + ++rounds);
  }

  private Consumer<TraceRecord> rollingFirst(Count count) {
    return record -> {
      if (rounds == 1) {
        roll();
      }
      count.accept(record);
    };
  }

  private Count read() throws IOException {
    Count count = new Count();
    trace.scan(count);
    return count;
  }

  @Test
  void playbackAndAFrozenTraceGiveWhatWasThereAtTheirStart() throws Exception {
    Count before = read();
    Trace frozen = Trace.find(trace.folder()).getFirst();
    frozen.freeze();
    Count played = new Count();
    Consumer<TraceRecord> listener = rollingFirst(played);
    Playback.play(List.of(trace), Playback.UNPACED, (_, record) -> listener.accept(record));
    Count kept = new Count();
    frozen.scan(kept);
    frozen.thaw();

    assertThat(List.of(played.seen, kept.seen)).containsOnly(before.seen);
    assertThat(List.of(played.seenOrAgedOut(), kept.seenOrAgedOut()))
        .containsOnly(before.seenOrAgedOut());
    assertThat(read().seenOrAgedOut()).isEqualTo(before.seenOrAgedOut() + RECORDS_PER_ROUND);
  }

  @Test
  void aPassThatIsOvertakenCountsWhatItMissed() throws IOException {
    long before = read().seenOrAgedOut();
    Count overtaken = new Count();
    trace.scan(rollingFirst(overtaken));

    assertThat(overtaken.seenOrAgedOut()).isBetween(before, before + RECORDS_PER_ROUND);
  }

  @Test
  void aQuietThreadsOldRecordsHideNoIdleTimeAndMakeNoLeak() throws IOException {
    app.await().succeeded();
    JsonNode summary = json("summary");

    assertThat(summary.at("/processes/0/lost/0/cause").asText()).isEqualTo("agedOut");
    assertThat(summary.at("/processes/0/unreportedLaunches")).isEmpty();
    assertThat(summary.at("/devices/0/idleNs").asLong())
        .isGreaterThan(Rolling.IDLE_MS * 1_000_000L);
    assertThat(json("findings").get("findings"))
        .filteredOn(finding -> finding.get("rule").asText().equals("leaked-buffer"))
        .extracting(finding -> finding.get("bytes").asLong())
        .containsExactly(2048L);
  }

  private JsonNode json(String command) throws IOException {
    return new ObjectMapper()
        .readTree(Build.hiptrace(command, "--format", "json", trace.folder()).succeeded().stdout());
  }
}
