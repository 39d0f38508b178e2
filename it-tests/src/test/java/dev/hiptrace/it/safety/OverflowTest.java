package dev.hiptrace.it.safety;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.it.harness.App;
import dev.hiptrace.it.harness.Build;
import dev.hiptrace.it.programs.Hip;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.Lost;
import dev.hiptrace.trace.Trace;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A drain that cannot keep up. */
class OverflowTest {
  /** Several times what the smallest buffer holds. */
  private static final int CALLS = 500_000;

  @TempDir Path folder;

  private Census run(Class<?> program, String options, Object... arguments) throws IOException {
    DrainThread.canBeStalled(App.of(folder, program, arguments))
        .env("MANY_CALLS", Build.library("many_calls", "many_calls"))
        .options("domains=api,jvmEvents=off,samples=off,bufferSize=1m," + options)
        .run()
        .succeeded();
    return new Census(folder.resolve("hiptrace-out"));
  }

  static final class Stalled {
    public static void main(String[] arguments) {
      Census.call(0);
      DrainThread.suspend();
      for (int serial = 1; serial < CALLS; serial++) {
        Census.call(serial);
      }
      if (arguments[0].equals("resume")) {
        DrainThread.resume();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"resume", "stall through the exit"})
  void aStalledDrainDropsAndCounts(String end) throws IOException {
    Census census = run(Stalled.class, "overflow=drop", end);

    assertThat(census.trace.state()).isEqualTo(Trace.State.FINISHED);
    assertThat(census.losses).containsOnlyKeys(Lost.Cause.BUFFER_FULL);
    assertThat(census.counted).isPositive().isEqualTo(CALLS - census.lost(Lost.Cause.BUFFER_FULL));
  }

  /** Lets the drain go on only once the workers have come to a stop. */
  static final class Waiting {
    public static void main(String[] arguments) throws Exception {
      Hip.call("hipInit", 0);
      DrainThread.suspend();
      AtomicLong made = new AtomicLong();
      for (int i = 0; i < 2; i++) {
        Thread.ofPlatform().name("worker-" + i).start(() -> work(made));
      }
      for (long seen = 0; seen == 0 || seen != made.get(); Thread.sleep(300)) {
        seen = made.get();
        System.gc();
      }
      if (made.get() == CALLS) {
        throw new AssertionError("nothing waited");
      }
      DrainThread.resume();
    }

    private static void work(AtomicLong made) {
      for (int serial = 0; serial < CALLS / 2; serial++) {
        Census.call(serial);
        made.incrementAndGet();
      }
    }
  }

  @Test
  void overflowWaitLosesNothing() throws IOException {
    Census census = run(Waiting.class, "overflow=wait");

    assertThat(census.losses).isEmpty();
    assertThat(census.counted).isEqualTo(CALLS);
  }

  /** Overflows the buffer inside one critical downcall, or between many, while GCs are forced. */
  static final class Critical {
    static final int SHORT_DOWNCALLS = 5000;

    public static void main(String[] arguments) throws Throwable {
      MethodHandle callOften =
          Linker.nativeLinker()
              .downcallHandle(
                  SymbolLookup.libraryLookup(System.getenv("MANY_CALLS"), Arena.global())
                      .find("call_often")
                      .orElseThrow(),
                  FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_INT, ADDRESS),
                  Linker.Option.critical(true));
      MemorySegment getDevice = Hip.find("hipGetDevice");
      MemorySegment onHeap = MemorySegment.ofArray(new int[1]);
      Hip.call("hipInit", 0);
      Thread.ofPlatform().daemon().start(Critical::forceGcs);
      int downcalls = Integer.parseInt(arguments[0]);
      if (downcalls == 1) {
        DrainThread.suspend();
      }
      for (int i = 0; i < downcalls; i++) {
        Hip.check((int) callOften.invokeExact(getDevice, CALLS / downcalls, onHeap));
      }
      if (downcalls == 1) {
        DrainThread.resume();
      }
    }

    private static void forceGcs() {
      while (true) {
        System.gc();
        LockSupport.parkNanos(20_000_000);
      }
    }
  }

  @Test
  void overflowWaitNeverWaitsInsideACriticalDowncall() throws IOException {
    Census census = run(Critical.class, "overflow=wait", 1);
    long[] longestGapNs = {0, 0};
    census.trace.read(
        record -> {
          if (record instanceof ApiCall call && call.name().equals("hipGetDevice")) {
            longestGapNs[0] =
                longestGapNs[1] == 0
                    ? 0
                    : Math.max(longestGapNs[0], call.beginNs() - longestGapNs[1]);
            longestGapNs[1] = call.endNs();
          }
        });

    // The other two records are hipInit and the window.
    assertThat(census.records + census.lost(Lost.Cause.BUFFER_FULL)).isEqualTo(CALLS + 2);
    assertThat(census.lost(Lost.Cause.BUFFER_FULL)).isPositive();
    // A wait for a drain that never comes would last until its limit.
    assertThat(Duration.ofNanos(longestGapNs[0])).isLessThan(Duration.ofSeconds(9));
  }

  @Test
  void overflowWaitWaitsBetweenCriticalDowncalls() throws IOException {
    Census census = run(Critical.class, "overflow=wait", Critical.SHORT_DOWNCALLS);

    assertThat(census.losses).isEmpty();
    assertThat(census.records).isEqualTo(CALLS + 2);
  }

  static final class ManyThreads {
    public static void main(String[] arguments) throws Exception {
      int rounds = Integer.parseInt(arguments[0]);
      int atOnce = Integer.parseInt(arguments[1]);
      for (int round = 0; round < rounds; round++) {
        Phaser allHaveCalled = new Phaser(atOnce);
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < atOnce; i++) {
          threads.add(
              Thread.ofPlatform()
                  .start(
                      () -> {
                        Census.call(0);
                        allHaveCalled.arriveAndAwaitAdvance();
                      }));
        }
        for (Thread thread : threads) {
          thread.join();
        }
      }
      // An orderly exit would delete the rings.
      Runtime.getRuntime().halt(0);
    }
  }

  @Test
  void tenThousandShortLivedThreadsLeakNoRings() throws IOException {
    Census census = run(ManyThreads.class, "overflow=drop", 2500, 4);

    assertThat(census.losses).isEmpty();
    assertThat(census.byThread).hasSize(10_000);
    assertThat(Files.size(census.trace.folder().resolve("rings"))).isLessThan(4 << 20);
  }

  @Test
  void moreLiveThreadsThanTheBufferHasChunksLoseNothing() throws IOException {
    Census census = run(ManyThreads.class, "overflow=drop", 1, 200);

    assertThat(census.losses).isEmpty();
    assertThat(census.byThread).hasSize(200);
  }

  static final class InterruptsEveryThread {
    public static void main(String[] arguments) {
      Census.call(0);
      Set<Thread> threads = new HashSet<>(Thread.getAllStackTraces().keySet());
      threads.remove(Thread.currentThread());
      for (int serial = 1; serial < CALLS; serial++) {
        Census.call(serial);
        if (serial % 100 == 0) {
          threads.forEach(Thread::interrupt);
        }
      }
    }
  }

  @Test
  void theDrainSurvivesAnApplicationThatInterruptsEveryThread() throws IOException {
    Census census = run(InterruptsEveryThread.class, "overflow=wait,maxSize=64m");

    assertThat(census.losses).isEmpty();
    assertThat(census.counted).isEqualTo(CALLS);
  }
}
