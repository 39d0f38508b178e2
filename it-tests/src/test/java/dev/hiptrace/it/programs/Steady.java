package dev.hiptrace.it.programs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Scanner;
import java.util.concurrent.locks.LockSupport;

/**
 * Launches about once a millisecond: for a number of milliseconds, or else until its input ends.
 */
public final class Steady {
  private static volatile boolean done;

  private Steady() {}

  public static void main(String[] arguments) throws InterruptedException {
    long kernel = Hip.kernel("EmptyKernel");
    step(kernel);
    System.out.println("running");
    Thread.ofPlatform().daemon().start(() -> awaitEnd(arguments));
    while (!done) {
      step(kernel);
      Thread.sleep(1);
    }
  }

  private static void step(long kernel) {
    Hip.launch(kernel, 0); // each step
  }

  private static void awaitEnd(String[] arguments) {
    if (arguments.length > 0) {
      LockSupport.parkNanos(Long.parseLong(arguments[0]) * 1_000_000);
    } else {
      var _ = new Scanner(System.in, UTF_8).hasNext();
    }
    done = true;
  }
}
