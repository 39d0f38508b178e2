package dev.hiptrace.it.contexts;

import static dev.hiptrace.it.contexts.Expect.in;
import static java.util.concurrent.TimeUnit.MINUTES;

import dev.hiptrace.Hiptrace;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;

/** Each request has a long value of its own, and leaves tasks that never run. */
@SuppressWarnings("FutureReturnValueIgnored") // They are meant to be dropped.
public final class ManyRequests {
  private ManyRequests() {}

  public static void main(String[] arguments) throws Exception {
    ThreadPoolExecutor pool = new ThreadPoolExecutor(1, 1, 0, MINUTES, new LinkedBlockingQueue<>());
    Semaphore gate = new Semaphore(0);
    pool.execute(gate::acquireUninterruptibly);
    Runnable shared = () -> {};
    char[] padding = new char[200];
    Arrays.fill(padding, 'x');
    for (int i = Integer.parseInt(arguments[0]); i > 0; i--) {
      String request = i + new String(padding);
      boolean makesMark = i % 10 == 0;
      in(
          request,
          () -> {
            pool.execute(shared);
            pool.submit(shared);
            new CompletableFuture<>().thenRun(shared);
            if (makesMark) {
              Hiptrace.mark("request");
            }
          });
      pool.getQueue().clear();
    }
    gate.release();
    Pools.finish(pool);
  }
}
