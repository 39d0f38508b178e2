package dev.hiptrace.it.samples;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.it.harness.App;
import dev.hiptrace.it.harness.Build;
import dev.hiptrace.it.harness.Output;
import dev.hiptrace.it.harness.Recorded;
import dev.hiptrace.it.harness.Running;
import dev.hiptrace.it.programs.Hip;
import dev.hiptrace.trace.Frame;
import dev.hiptrace.trace.HostSample;
import dev.hiptrace.trace.Trace;
import dev.hiptrace.trace.Window;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What samples say about threads whose states are known, on each JDK. */
class SamplerTest {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  @TempDir Path folder;

  private static String describe(HostSample sample) {
    String method =
        Recorded.frames(sample).reversed().stream()
            .filter(frame -> frame.className().equals(Poses.class.getName()))
            .map(Frame::methodName)
            .findFirst()
            .orElse("");
    return String.join(
            " ",
            sample.thread().orElseThrow(),
            "in",
            method,
            sample.state().name(),
            sample.feedsGpu() ? "feeding" : "busy",
            sample.blocker().orElse(""))
        .strip();
  }

  /** How soon the samples come depends on the machine. */
  private void awaitSamples(Set<String> expected) throws IOException, InterruptedException {
    Set<String> seen = new HashSet<>();
    Instant deadline = Instant.now().plus(PATIENCE);
    while (!seen.containsAll(expected) && Instant.now().isBefore(deadline)) {
      Thread.sleep(100);
      for (Trace trace : Trace.find(folder)) {
        trace.scan(
            record -> {
              if (record instanceof HostSample sample) {
                seen.add(describe(sample));
              }
            });
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"8,false", "11,false", "17,false", "21,true", "25,false", "25,true"})
  void eachThreadIsFoundInItsStateAndItsMethod(int release, boolean virtual) throws Exception {
    Set<String> expected =
        Set.of(
            "enter in enter BLOCKED feeding",
            "lock in lock LOCKED feeding java.util.concurrent.locks.ReentrantLock",
            "sleep in sleep SLEEPING feeding",
            "take in take WAITING feeding",
            "read in read " + (virtual ? "WAITING" : "NATIVE") + " feeding",
            "spin in spin RUNNING busy");
    App app =
        (virtual ? App.of(folder, Poses.class, "virtual") : App.of(folder, Poses.class))
            .jdk(release)
            .flags("-Djni.library=" + Build.library("portable", "portable"))
            .flags("-Xcheck:jni", "-XX:+AllowUserSignalHandlers")
            .flags("-Djdk.virtualThreadScheduler.parallelism=4");
    Output output;
    try (Running running = app.start()) {
      running.awaitOutput("posing");
      awaitSamples(expected);
      running.send("");
      output = running.await().succeeded();
    }
    Recorded run = Recorded.of(output, folder.resolve("hiptrace-out"));
    List<HostSample> samples = run.all(HostSample.class);

    assertThat(samples.stream().map(SamplerTest::describe).collect(toSet()))
        .containsAll(expected)
        .noneMatch(text -> text.startsWith("hiptrace-") || text.startsWith("idle in idle WAITING"));
    assertThat(samples)
        .filteredOn(sample -> sample.feedsGpu() && expected.contains(describe(sample)))
        .allMatch(sample -> sample.ranges().equals(List.of(Poses.RANGE)))
        .allMatch(sample -> sample.externalId().getAsLong() == Poses.EXTERNAL_ID)
        .allMatch(sample -> sample.thread().orElseThrow().equals(sample.context().get("pose")))
        .allMatch(HostSample::pathExact);
    Window window = run.all(Window.class).getFirst();
    assertThat(samples)
        .allMatch(sample -> sample.beginNs() - sample.weightNs() >= window.beginNs())
        .allMatch(sample -> sample.beginNs() <= window.endNs());
    assertThat(run.notices().stream().anyMatch(text -> text.contains("sampled less often")))
        .isEqualTo(release < 16 || (release == 21 && virtual));
    assertThat(output.stdout()).doesNotContain("WARNING", "Warning");
    assertThat(run.losses()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {21, 25})
  void virtualThreadsMayLeaveTheirCarriersAndEndWhileTheyAreSampled(int release) {
    int requests = 30_000;
    Recorded run =
        App.of(folder, ShortLives.class, requests)
            .jdk(release)
            .flags("-Djni.library=" + Build.library("portable", "portable"))
            .trace();

    assertThat(run.calls("hipSetDevice").stream().map(call -> call.context().get("request")))
        .filteredOn(Objects::nonNull)
        .hasSize(requests)
        .doesNotHaveDuplicates();
    assertThat(run.all(HostSample.class))
        .anyMatch(sample -> sample.thread().orElseThrow().startsWith("virtual-"));
  }

  /** All its threads are alive at once. */
  static final class Crowd {
    static final int THREADS = 5000;

    public static void main(String[] arguments) throws InterruptedException {
      CountDownLatch called = new CountDownLatch(THREADS);
      Hip.call("hipSetDevice", 0);
      for (int i = 0; i < THREADS; i++) {
        Thread.startVirtualThread(
            () -> {
              Hip.call("hipSetDevice", 0);
              called.countDown();
              new CompletableFuture<Void>().join();
            });
      }
      called.await();
    }
  }

  @Test
  void threadsPastTheLimitAreCountedAndStillTraced() {
    Recorded run = App.of(folder, Crowd.class).trace();

    assertThat(run.calls("hipSetDevice")).hasSize(Crowd.THREADS + 1);
    assertThat(run.notices())
        .contains("samples of host threads left out at a limit: " + (Crowd.THREADS + 1 - 4096));
  }
}
