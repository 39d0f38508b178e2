package dev.hiptrace.it.instances;

import dev.hiptrace.Hiptrace;
import dev.hiptrace.it.programs.Hip;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Serves rounds of requests, on pooled and on virtual threads. In each round one request is held up
 * from before the others begin until after they have ended, so it is the slowest on any machine.
 */
public final class BusyServer {
  static final int REQUESTS = 30;
  static final int SLOW = 7;
  static final long DELAY_MS = 600;

  private static final long KERNEL = Hip.kernel("sleepMicroseconds");
  private static final long ONE_MS = Hip.parameter(1000);
  private static final long STREAM = Hip.nonBlockingStream();

  private final ReentrantLock cache = new ReentrantLock();
  private final CountDownLatch slowOneBegan = new CountDownLatch(1);
  private final String round;
  private volatile boolean isHeldUp = true;

  private BusyServer(String round) {
    this.round = round;
  }

  public static void main(String[] arguments) throws Exception {
    try (var _ = Hiptrace.context("round", "warm-up")) {
      infer();
    }
    for (String round : arguments) {
      try (ExecutorService threads =
              round.startsWith("virtual")
                  ? Executors.newVirtualThreadPerTaskExecutor()
                  : Executors.newFixedThreadPool(4);
          var _ = Hiptrace.context("round", round)) {
        new BusyServer(round).serve(threads);
      }
    }
  }

  private void serve(ExecutorService threads) throws Exception {
    Future<?> slow;
    cache.lock();
    try {
      slow = accept(SLOW, threads);
      slowOneBegan.await();
      List<Future<?>> others = new ArrayList<>();
      for (int number = 0; number < REQUESTS; number++) {
        if (number != SLOW) {
          others.add(accept(number, threads));
        }
      }
      for (Future<?> other : others) {
        other.get();
      }
      Thread.sleep(DELAY_MS);
    } finally {
      isHeldUp = false;
      cache.unlock();
    }
    slow.get();
  }

  private Future<?> accept(int number, ExecutorService threads) {
    try (var _ = Hiptrace.context("request", round + "-" + number)) {
      return threads.submit(() -> handle(number));
    }
  }

  private boolean handle(int number) throws InterruptedException {
    if (number == SLOW) {
      slowOneBegan.countDown();
      if (round.endsWith("lock")) {
        reloadCache();
      } else {
        pollDatabase();
      }
    }
    infer();
    return true;
  }

  private void reloadCache() {
    cache.lock();
    try {
      Hiptrace.mark("reloaded");
    } finally {
      cache.unlock();
    }
  }

  private void pollDatabase() throws InterruptedException {
    while (isHeldUp) {
      Thread.sleep(50);
    }
  }

  private static void infer() {
    Hip.launch(KERNEL, STREAM, ONE_MS);
    Hip.call("hipStreamSynchronize", STREAM);
  }
}
