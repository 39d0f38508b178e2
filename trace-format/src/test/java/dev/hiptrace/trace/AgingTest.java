package dev.hiptrace.trace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.trace.encoding.Layout;
import dev.hiptrace.trace.encoding.RecordKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Five queues, each with ten marks from a quiet thread and three chunks of 30 from a busy one. */
class AgingTest {
  private static final int MARKS = 500;

  @TempDir Path folder;
  private final List<Long> times = new ArrayList<>();
  private final List<Lost> losses = new ArrayList<>();
  private long nowNs;

  @BeforeEach
  void record() throws IOException {
    try (TraceBuilder trace = new TraceBuilder(folder, 42)) {
      for (int queue = 1; queue <= 5; queue++) {
        trace.ring(1);
        mark(trace, 10);
        trace.ring(0);
        for (int chunk = 0; chunk < 3; chunk++) {
          mark(trace, 30);
          trace.seal();
        }
        trace.startQueue();
      }
    }
  }

  private void mark(TraceBuilder trace, int count) {
    for (int i = 0; i < count; i++) {
      nowNs++;
      trace.add(RecordKind.MARK, trace.fields(nowNs, nowNs, 0));
    }
  }

  private void note(TraceRecord record) {
    if (record instanceof Mark mark) {
      times.add(mark.beginNs());
    } else if (record instanceof Lost lost) {
      losses.add(lost);
    }
  }

  private Trace trace() throws IOException {
    return Trace.find(folder).getFirst();
  }

  private void delete(int... queues) {
    for (int number : queues) {
      TraceBuilder.deleteQueue(folder, number);
    }
  }

  private Consumer<TraceRecord> deletingAtTheFirstRecord(int... queues) {
    return record -> {
      if (times.isEmpty()) {
        delete(queues);
      }
      note(record);
    };
  }

  private void assertLostOnly(Lost.Cause cause, long count) {
    assertThat(losses).extracting(Lost::cause).containsExactly(cause);
    assertThat(losses.getFirst().count()).hasValue(count);
    assertThat(times).doesNotHaveDuplicates().hasSize(MARKS - (int) count);
  }

  @Test
  void everyRecordAfterTheTimeThatALossGivesIsThere() throws IOException {
    delete(1, 2);
    trace().read(this::note);

    assertLostOnly(Lost.Cause.AGED_OUT, 180);
    long untilNs = losses.getFirst().untilNs().orElseThrow();
    assertThat(untilNs).as("within the first queue that is left").isBetween(200L, 299L);
    assertThat(times)
        .contains(1L)
        .containsAll(LongStream.rangeClosed(untilNs, MARKS).boxed().toList());
  }

  @Test
  void queuesThatAgeOutDuringAPassAreCountedExactly() throws IOException {
    trace().read(deletingAtTheFirstRecord(1, 2, 3));

    assertLostOnly(Lost.Cause.AGED_OUT, 180);
  }

  @Test
  void aFollowerThatFellBehindAProcessThatHasEndedSeesNoDamage() throws Exception {
    delete(1);
    trace().follow(deletingAtTheFirstRecord(2, 3, 4));

    assertLostOnly(Lost.Cause.AGED_OUT, 270);
  }

  @Test
  void aQueueThatIsMissingFromTheMiddleIsDamage() throws IOException {
    delete(3);
    trace().read(this::note);

    assertLostOnly(Lost.Cause.DAMAGED, 90);
  }

  @Test
  void aFirstQueueWhoseFileWasNotCopiedIsDamage() throws IOException {
    Files.delete(Layout.queueFolder(folder, 1).resolve("1.cq4"));
    trace().read(this::note);

    assertLostOnly(Lost.Cause.DAMAGED, 90);
  }
}
