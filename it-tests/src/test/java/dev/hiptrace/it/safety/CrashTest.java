package dev.hiptrace.it.safety;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.Hiptrace;
import dev.hiptrace.it.harness.App;
import dev.hiptrace.it.harness.Build;
import dev.hiptrace.it.harness.Running;
import dev.hiptrace.it.programs.Hip;
import dev.hiptrace.trace.Lost;
import dev.hiptrace.trace.Trace;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CrashTest {
  private static final int KILLS = 50;

  @TempDir Path folder;

  @Test
  void everyReturnedCallIsInTheTraceOrCountedAfterAKillAtAnyMoment() throws Exception {
    Random random = new Random(8);
    List<Callable<Census>> rounds = new ArrayList<>();
    for (int i = 0; i < KILLS; i++) {
      Path own = Files.createDirectory(folder.resolve("kill-" + i));
      // Half meet a drain that is still starting, and half one that is in full swing.
      boolean warm = i % 2 == 0;
      int delayMs = random.nextInt(i % 10 == 0 ? 2500 : 500);
      rounds.add(() -> killAndCheck(own, warm, delayMs));
    }
    long recovered = 0;
    try (ExecutorService pool = Executors.newFixedThreadPool(2)) {
      for (Future<Census> round : pool.invokeAll(rounds)) {
        recovered += round.get().counted > round.get().trace.approximateRecords() ? 1 : 0;
      }
    }
    assertThat(recovered).as("kills after which calls came from the rings").isPositive();
  }

  private static Census killAndCheck(Path folder, boolean warm, int delayMs) throws Exception {
    // With no ranges, all that can be dropped or aged out is hipInit and the counted calls.
    App app =
        App.of(folder, Counting.class, warm ? "warm" : "cold")
            .flags("-XX:+UseSerialGC")
            .options("domains=api,jvmEvents=off,samples=off,bufferSize=1m,maxSize=8m");
    try (Running running = app.start()) {
      running.awaitOutput("calling");
      Thread.sleep(delayMs);
    }
    ByteBuffer counts =
        ByteBuffer.wrap(Files.readAllBytes(folder.resolve("counts")))
            .order(ByteOrder.nativeOrder());
    Census census = new Census(folder.resolve("hiptrace-out"));
    String round = folder.getFileName() + " after " + delayMs + " ms, " + census.losses;
    long dropped = census.lost(Lost.Cause.BUFFER_FULL);
    long returned = 1 + counts.getLong(0) + counts.getLong(Long.BYTES);
    long calls = census.records - census.unfinished.size() - 1; // One is the window.

    assertThat(census.trace.state()).as(round).isEqualTo(Trace.State.DIED);
    assertThat(census.losses.keySet())
        .as(round)
        .isSubsetOf(Lost.Cause.BUFFER_FULL, Lost.Cause.AGED_OUT);
    // A thread may die between a call's record and its own count.
    assertThat(calls + dropped + census.lost(Lost.Cause.AGED_OUT))
        .as(round)
        .isBetween(returned, returned + Counting.THREADS);
    assertThat(census.withoutPath).as(round).isZero();
    assertThat(census.byThread.keySet()).as(round).isSubsetOf("worker-0", "worker-1");
    assertThat(dropped > 0 || census.byThread.values().stream().allMatch(Census.Series::hasNoHoles))
        .as(round)
        .isTrue();
    return census;
  }

  /** Dies while one thread waits for a kernel that never ends. */
  static final class Dying {
    public static void main(String[] arguments) throws Throwable {
      long kernel = Hip.kernel("spinForever");
      long stream = Hip.nonBlockingStream();
      launchEndless(kernel, stream);
      Thread.ofPlatform().name("waiter").start(() -> waitFor(stream));
      while (Thread.getAllStackTraces().values().stream().noneMatch(Dying::isWaiting)) {
        Thread.sleep(10);
      }
      Thread.sleep(500);
      for (int serial = 0; serial < 1000; serial++) {
        Census.call(serial);
      }
      switch (arguments[0]) {
        case "halt" -> Runtime.getRuntime().halt(7);
        // HIP stores the answer at an address that is not mapped.
        case "segfault" -> Hip.status("hipGetDeviceCount", 8);
        default -> System.out.println("kill me");
      }
    }

    private static boolean isWaiting(StackTraceElement[] stack) {
      return Stream.of(stack).anyMatch(frame -> frame.getMethodName().equals("waitFor"));
    }

    private static void launchEndless(long kernel, long stream) {
      Hip.launch(kernel, stream);
    }

    private static void waitFor(long stream) {
      Hip.call("hipStreamSynchronize", stream);
    }
  }

  /** HIP 6.3.3 would wait for the endless kernel in its destructor, traced or not. */
  private App dying(String death) {
    return App.of(folder, Dying.class, death).hip("6.1.0").flags("-XX:-CreateCoredumpOnCrash");
  }

  @ParameterizedTest
  @CsvSource({"kill, 137", "halt, 7", "segfault, 1"})
  void theSummarySaysWhatADeadProcessWasDoing(String death, int exitCode) throws Exception {
    Running running = dying(death).start();
    if (death.equals("kill")) {
      running.awaitOutput("kill me");
      running.close();
    }
    assertThat(running.await().exitCode()).isEqualTo(exitCode);

    Census census = new Census(folder.resolve("hiptrace-out"));
    assertThat(census.counted).isEqualTo(1000);
    assertThat(census.withoutPath).isZero();
    assertThat(census.losses).isEmpty();
    assertThat(census.unfinished)
        .extracting(call -> call.name() + " on " + call.thread().orElseThrow())
        .containsExactlyInAnyOrderElementsOf(
            death.equals("segfault")
                ? List.of("hipStreamSynchronize on waiter", "hipGetDeviceCount on main")
                : List.of("hipStreamSynchronize on waiter"));
    assertThat(Build.hiptrace("summary", folder).succeeded().stdout())
        .contains("The process died")
        .containsPattern("hipStreamSynchronize +waiter")
        .containsPattern("never reported completion.*\\n.*spinForever +main");
  }

  @Test
  void aReadOnlyCopyOfADeadProcesssTraceReadsTheSame() throws Exception {
    assertThat(dying("halt").run().exitCode()).isEqualTo(7);
    Path out = folder.resolve("hiptrace-out");
    Path copy = Files.createDirectory(folder.resolve("copy"));
    try (Mounts mounts =
        new Mounts(
            "mount -t tmpfs none \"$2\"; cp -r \"$1\" \"$2\"; mount -o remount,bind,ro \"$2\"",
            out,
            copy)) {
      Census original = new Census(out);
      Census copied = new Census(mounts.view(copy));

      assertThat(copied.counted).isEqualTo(1000);
      assertThat(copied.records).isEqualTo(original.records);
      assertThat(copied.trace.state()).isEqualTo(Trace.State.DIED);
    }
  }

  /** Ends from a thread that has never used a GPU, while another has a range open. */
  static final class ExitsFromElsewhere {
    public static void main(String[] arguments) throws Exception {
      Hiptrace.push("open at exit");
      Thread.ofPlatform().start(() -> System.exit(0)).join();
    }
  }

  @Test
  void anyThreadCanEndTheTraceWhileRangesAreOpen() {
    assertThat(App.of(folder, ExitsFromElsewhere.class).trace().ranges("open at exit")).hasSize(1);
  }
}
