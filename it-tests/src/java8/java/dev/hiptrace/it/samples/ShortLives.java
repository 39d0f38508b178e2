package dev.hiptrace.it.samples;

import dev.hiptrace.Context;
import dev.hiptrace.Hiptrace;
import dev.hiptrace.it.portable.Gpu;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;

/**
 * A virtual thread for each request, which makes a call and leaves its carrier a few times. Prints
 * the microseconds of a request.
 */
public final class ShortLives {
  private static final int AT_ONCE = 100;
  private static final int YIELDS = 3;
  private static final Gpu GPU = Gpu.open();

  private ShortLives() {}

  public static void main(String[] arguments) throws Exception {
    ThreadFactory threads = Poses.virtualThreads();
    Semaphore room = new Semaphore(AT_ONCE);
    int requests = Integer.parseInt(arguments[0]);
    // The first context changes the JDK's executors, which is paid once.
    Hiptrace.context("start", "").close();
    long beginNs = System.nanoTime();
    for (int i = 0; i < requests; i++) {
      room.acquire();
      try (Context unused = Hiptrace.context("request", Integer.toString(i))) {
        threads.newThread(() -> serve(room)).start();
      }
    }
    room.acquire(AT_ONCE);
    System.out.println((System.nanoTime() - beginNs) / 1e3 / requests);
  }

  @SuppressWarnings("ThreadPriorityCheck") // It takes a virtual thread off its carrier.
  private static void serve(Semaphore room) {
    Gpu.check(GPU.setDevice(0));
    for (int i = 0; i < YIELDS; i++) {
      Thread.yield();
    }
    room.release();
  }
}
