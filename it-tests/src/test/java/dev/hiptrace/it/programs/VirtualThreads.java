package dev.hiptrace.it.programs;

import dev.hiptrace.Hiptrace;
import dev.hiptrace.Range;
import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Phaser;

/**
 * Virtual threads that park, and so change carriers, between calls inside open scopes and ranges.
 */
public final class VirtualThreads {
  public static final int THREADS = 1000;
  public static final int ROUNDS = 20;

  private static final long KERNEL = Hip.kernel("EmptyKernel");
  private static final Phaser EVERYONE = new Phaser(THREADS);

  private VirtualThreads() {}

  public static void main(String[] arguments) throws InterruptedException {
    if (arguments.length > 0) {
      SymbolLookup.libraryLookup(arguments[0], Arena.global());
    }
    Hip.call("hipStreamSynchronize", Hip.nonBlockingStream());
    List<Thread> threads = new ArrayList<>();
    for (int i = 0; i < THREADS; i++) {
      int number = i;
      threads.add(Thread.ofVirtual().name("request-" + i).start(() -> serve(number)));
    }
    for (Thread thread : threads) {
      thread.join();
    }
  }

  private static void serve(int number) {
    Hiptrace.pushExternalId(number);
    try (Range _ = Hiptrace.range("range-" + number)) {
      if (number % 2 == 0) {
        even();
      } else {
        odd();
      }
    }
    Hiptrace.popExternalId();
  }

  private static void even() {
    for (int i = 0; i < ROUNDS; i++) {
      launchAndPark();
    }
  }

  private static void odd() {
    for (int i = 0; i < ROUNDS; i++) {
      launchAndPark();
    }
  }

  /** All must arrive before any goes on, which no pinned thread would let happen. */
  private static void launchAndPark() {
    Hip.launch(KERNEL, 0);
    EVERYONE.arriveAndAwaitAdvance();
    Hip.launch(KERNEL, 0);
  }
}
