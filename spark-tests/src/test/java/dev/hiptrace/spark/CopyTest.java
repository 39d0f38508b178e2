package dev.hiptrace.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hiptrace.spark.copy.Copier;
import dev.hiptrace.spark.copy.TraceCopy;
import dev.hiptrace.trace.Lost;
import dev.hiptrace.trace.Trace;
import dev.hiptrace.trace.TraceBuilder;
import dev.hiptrace.trace.encoding.Layout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(170)
class CopyTest {
  private static final Duration LONG = Duration.ofMinutes(2);

  private final List<String> said = new CopyOnWriteArrayList<>();
  private Launches launches;
  private Path copied;

  @BeforeEach
  void startATrace(@TempDir Path folder) throws IOException {
    launches = new Launches(folder.resolve("local"), 42, 1_000_000, 0);
    copied = folder.resolve("copy");
    launches.add("first", 100);
    launches.drain();
  }

  @AfterEach
  void mendTheFileSystem() {
    TestFileSystem.allowedBytes = Long.MAX_VALUE;
  }

  private TraceCopy open() throws IOException {
    return new TraceCopy(
        launches.folder, TestFileSystem.configuration(), TestFileSystem.at(copied));
  }

  @Test
  void eachByteIsSentOnceAndTheCopyOutlastsTheLocalQueues() throws IOException {
    TraceCopy copy = open();
    copy.update();
    launches.add("second", 20_000);
    launches.trace.startQueue();
    launches.add("third", 100);
    launches.drain();
    copy.update();
    launches.add("fourth", 100);
    launches.close();
    long localBytes;
    try (Stream<Path> files = Files.walk(launches.folder)) {
      localBytes = files.filter(Files::isRegularFile).mapToLong(f -> f.toFile().length()).sum();
    }
    TraceBuilder.deleteQueue(launches.folder, 1);
    TraceBuilder.deleteQueue(launches.folder, 2);
    copy.finish();

    // The status goes once with the first update, and twice with each other.
    assertThat(Long.MAX_VALUE - TestFileSystem.allowedBytes)
        .isEqualTo(localBytes + 4 * Layout.STATUS_BYTES);
    Contents contents = Contents.of(copied);
    assertThat(contents.state()).isEqualTo(Trace.State.FINISHED);
    assertThat(contents.losses()).isEmpty();
    assertThat(contents.ops()).hasSize(20_300);
    assertThat(contents.ops().stream().map(op -> op.name().orElseThrow()).distinct())
        .containsExactlyInAnyOrder("first", "second", "third", "fourth");
  }

  @Test
  void anUpdateThatBreaksOffAnywhereLeavesAMarkedCopyAndIsMadeGoodLater() throws IOException {
    TraceCopy copy = open();
    copy.update();
    int failures = 0;
    for (boolean breaksOff = true; breaksOff; ) {
      long copiedBefore = launches.count();
      launches.add("kernel " + failures, 10);
      launches.trace.startQueue();
      launches.add("later kernel " + failures, 10);
      launches.drain();
      // Closely through the definitions and queues, and then through both status files.
      TestFileSystem.allowedBytes = failures < 20 ? 50L * failures : 1000L * (failures - 19);
      try {
        copy.update();
        breaksOff = false;
      } catch (IOException e) {
        failures++;
      }
      Contents contents = Contents.of(copied);
      assertThat(contents.state()).isEqualTo(Trace.State.DIED);
      assertThat(contents.losses()).containsExactly(Lost.Cause.CUT_SHORT);
      assertThat(contents.ops().size()).isBetween((int) copiedBefore, (int) launches.count());
      assertThat(contents.ops()).allMatch(op -> op.name().orElse("").matches("first|.*kernel.*"));

      TestFileSystem.allowedBytes = Long.MAX_VALUE;
      copy.update();
      assertThat(Contents.of(copied).ops()).hasSize((int) launches.count());
    }
    assertThat(failures).isGreaterThan(27);
  }

  @Test
  void failingTwiceDoesNotSpoilBothStatusFiles() throws IOException {
    TraceCopy copy = open();
    copy.update();
    for (long allowed : new long[] {Layout.STATUS_BYTES + 10, 10}) {
      TestFileSystem.allowedBytes = allowed;
      assertThatThrownBy(copy::update).isInstanceOf(IOException.class);
      assertThat(Contents.of(copied).ops()).hasSize(100);
    }
  }

  @Test
  void queuesThatAgeOutBeforeTheyAreCopiedAreReportedAsLost() throws IOException {
    TraceCopy copy = open();
    copy.update();
    for (int queue = 2; queue <= 3; queue++) {
      launches.trace.startQueue();
      launches.add("later", 10);
      launches.drain();
    }
    launches.close();
    TraceBuilder.deleteQueue(launches.folder, 1);
    TraceBuilder.deleteQueue(launches.folder, 2);
    copy.finish();
    assertThat(Contents.of(copied).ops()).hasSize(110);
    assertThat(Contents.of(copied).losses()).containsExactly(Lost.Cause.DAMAGED);
  }

  @Test
  void anOutageIsToldOnceAndTheTraceEndsBeforeTheLastCopy() throws Exception {
    AtomicInteger attempts = new AtomicInteger();
    CountDownLatch opened = new CountDownLatch(1);
    Copier copier =
        new Copier(
            () -> {
              if (attempts.incrementAndGet() <= 3) {
                throw new NoClassDefFoundError("S3AFileSystem");
              }
              opened.countDown();
              return open();
            },
            () -> {
              launches.add("last", 5);
              launches.close();
            },
            Duration.ofMillis(10),
            said::add);
    copier.start();
    opened.await();
    copier.finish(LONG);
    assertThat(said)
        .satisfiesExactly(
            line -> assertThat(line).contains("cannot copy", "S3AFileSystem", "copyTo"),
            line -> assertThat(line).isEqualTo("copying the trace to test:" + copied),
            line -> assertThat(line).contains("caught up"));
    assertThat(Contents.of(copied).state()).isEqualTo(Trace.State.FINISHED);
    assertThat(Contents.of(copied).ops()).hasSize(105);
  }

  @Test
  void aFileSystemThatHangsIsWaitedForOnlyAtTheEndAndOnlyOnce() throws Exception {
    CountDownLatch released = new CountDownLatch(1);
    Copier copier =
        new Copier(
            () -> {
              released.await();
              throw new IOException("timed out");
            },
            () -> {},
            LONG,
            said::add);
    copier.start();
    copier.finish(Duration.ofMillis(10));
    copier.finish(Duration.ofDays(1));
    assertThat(said).singleElement().asString().contains("gave up waiting");
    released.countDown();
  }
}
