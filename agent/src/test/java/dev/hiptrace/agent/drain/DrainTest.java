package dev.hiptrace.agent.drain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.agent.messages.Notices;
import dev.hiptrace.agent.probe.FakeClock;
import dev.hiptrace.agent.probe.FakeProbe;
import dev.hiptrace.trace.encoding.Layout;
import dev.hiptrace.trace.encoding.Piece;
import dev.hiptrace.trace.encoding.StatusWord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DrainTest {
  private final FakeClock clock = new FakeClock();
  private final FakeProbe probe = new FakeProbe(clock);
  private final Notices notices = new Notices();
  private final Sink sink = new Sink();
  @TempDir Path folder;
  private Drain drain;

  private static final class Sink implements PieceSink {
    final List<String> written = new ArrayList<>();
    boolean needsNew = true;
    boolean isFull;

    @Override
    public boolean needsNewQueue() {
      return needsNew;
    }

    @Override
    public void startNext(long earlierRecords) {
      needsNew = false;
      written.add("queue after " + earlierRecords);
    }

    @Override
    public void append(Piece piece) throws IOException {
      if (isFull) {
        throw new IOException("its disk is full");
      }
      written.add(describe(piece));
    }

    @Override
    public void repeat(Piece piece) {
      written.add("again " + describe(piece));
    }

    private static String describe(Piece piece) {
      return "#" + piece.sequence() + " " + piece.offsetBytes() + "+" + piece.records().remaining();
    }
  }

  @BeforeEach
  void open() throws IOException {
    Files.createFile(folder.resolve(Layout.STATUS_FILE));
    Files.createFile(folder.resolve(Layout.RINGS_FILE));
    drain = new Drain(probe, clock, folder, sink, notices);
  }

  private void runUntil(long milliseconds) {
    while (clock.milliseconds() < milliseconds) {
      drain.step();
    }
  }

  private void flush() {
    CountDownLatch done = drain.hurry();
    drain.step();
    assertThat(done.getCount()).isZero();
  }

  @Test
  void fullChunksAreCopiedAtOnceInTheOrderOfTakingAndGivenBack() {
    probe.fill(0, 2, 20, true);
    probe.fill(1, 1, 10, true);
    probe.fill(2, 3, 5, false);
    drain.step();

    assertThat(sink.written).containsExactly("queue after 0", "#1 0+10", "#2 0+20");
    assertThat(probe.log).containsExactly("release 1", "release 0");
    assertThat(probe.status(StatusWord.RECORDS_QUEUED)).isEqualTo(30);
  }

  @Test
  void aChunkThatHasOvertakenAnotherWaitsForIt() {
    probe.fill(0, 2, 20, true);
    drain.step();
    assertThat(sink.written).isEmpty();

    probe.fill(1, 1, 10, true);
    drain.step();
    assertThat(sink.written).endsWith("#1 0+10", "#2 0+20");
  }

  @Test
  void openChunksWaitUntilTheApplicationHasStartedAndCompiledItsKernels() {
    probe.fill(0, 1, 5, false);
    probe.compiling = true;
    clock.at(3000, () -> probe.compiling = false);
    runUntil(4400);
    assertThat(sink.written).isEmpty();

    runUntil(4800);
    assertThat(sink.written).containsExactly("queue after 0", "#1 0+5");
  }

  @Test
  void aNewQueueRepeatsWhatWasCopiedOfOpenChunks() {
    probe.fill(0, 1, 10, true);
    probe.fill(1, 2, 5, false);
    flush();
    probe.fill(1, 2, 8, false);
    sink.needsNew = true;
    flush();

    assertThat(sink.written).endsWith("queue after 10", "again #2 0+5", "#2 5+3");
    assertThat(probe.status(StatusWord.RECORDS_QUEUED)).isEqualTo(18);
  }

  @Test
  void ticksBringNoticesToTheTrace() {
    notices.add("a class is odd");
    runUntil(600);

    assertThat(probe.log).containsExactly("tick at 300", "notice a class is odd", "tick at 600");
  }

  @Test
  void aStoppedTraceKeepsItsEnd() {
    runUntil(100);
    drain.setStopped(true);
    runUntil(1000);

    assertThat(probe.status(StatusWord.LAST_SEEN_NS)).isEqualTo(100_000_000);
  }

  @Test
  void aFullDiskEndsTracingAndKeepsTheChunk() {
    probe.fill(0, 1, 10, true);
    sink.isFull = true;
    runUntil(200);

    assertThat(probe.log).containsExactly("fail cannot write " + folder + " (its disk is full)");
  }

  @Test
  void aFlushThatRacesWithTheEndHoldsNobodyUp() throws InterruptedException {
    probe.fill(0, 1, 5, false);
    CountDownLatch before = drain.hurry();
    Thread exit = new Thread(drain::close);
    exit.start();
    while (exit.getState() != Thread.State.TIMED_WAITING) {
      Thread.sleep(1);
    }
    drain.run();
    exit.join();

    assertThat(before.getCount()).isZero();
    assertThat(drain.hurry().getCount()).as("a flush after the end").isZero();
    assertThat(notices.take()).as("a wait that ran out").isNull();
    assertThat(sink.written).endsWith("#1 0+5");
    assertThat(folder.resolve(Layout.RINGS_FILE)).doesNotExist();
  }
}
