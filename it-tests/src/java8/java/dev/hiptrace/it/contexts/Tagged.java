package dev.hiptrace.it.contexts;

import static dev.hiptrace.it.contexts.Expect.during;
import static dev.hiptrace.it.contexts.Expect.in;

import dev.hiptrace.Context;
import dev.hiptrace.Hiptrace;
import dev.hiptrace.Range;
import dev.hiptrace.it.portable.Gpu;
import java.util.Collections;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;

/** Uses contexts in all the ways that one JVM can. */
public final class Tagged {
  public static final int REQUESTS = 3_000;
  public static final int HOST_MS = 5;

  private Tagged() {}

  public static void main(String[] arguments) throws Exception {
    Pools.withOldWorkers();
    Pools.all();
    Forks.all();
    nesting();
    Gpu gpu = Gpu.open();
    launching(gpu);
    handingOverLate(gpu);
    pastTheLimits();
    Expect.printCount();
  }

  private static void nesting() {
    try (Context outer = Hiptrace.context("tenant", "Ünal 😀\0\ud800")) {
      Hiptrace.pushExternalId(1);
      Context request = Hiptrace.context("request", "a");
      in("b", () -> Expect.tags("hidden", "{tenant=Ünal 😀��, request=b} 1"));
      Hiptrace.popExternalId();
      Hiptrace.context(null, null);
      Expect.tags("crossed", "{tenant=Ünal 😀��, request=a, =}");
      request.close();
      request.close();
      Expect.tags("closed twice", "{tenant=Ünal 😀��}");
    }
    Expect.tags("all closed", Expect.NONE);
  }

  private static void launching(Gpu gpu) {
    for (int i = 0; i < REQUESTS; i++) {
      Hiptrace.pushExternalId(i);
      try (Context unused = Hiptrace.context("launch", Integer.toString(i));
          Range range = Hiptrace.range("launching")) {
        Gpu.check(gpu.launch());
      }
      Hiptrace.popExternalId();
    }
  }

  /** The request's own thread makes no call, and has closed it before the pool does. */
  private static void handingOverLate(Gpu gpu) throws Exception {
    ExecutorService pool = Executors.newFixedThreadPool(1, task -> new Thread(task, "pooled"));
    Semaphore gate = new Semaphore(0);
    pool.execute(gate::acquireUninterruptibly);
    Future<Integer> launched =
        during(
            "late",
            () -> {
              Thread.sleep(HOST_MS);
              return pool.submit(gpu::launch);
            });
    during("no GPU", () -> pool.submit(() -> {}));
    gate.release();
    Gpu.check(launched.get());
    Pools.finish(pool);
  }

  private static void pastTheLimits() {
    String longest = String.join("", Collections.nCopies(256, "x"));
    in(longest + "y", Expect.task("cut", longest));
    try (Context unused = Hiptrace.context("request", "0")) {
      for (int depth = 1; depth < 66; depth++) {
        Hiptrace.context("request", Integer.toString(depth));
      }
      Expect.tags("too deep", Expect.request(63));
    }
    try (Context unused = Hiptrace.context("a", longest)) {
      Hiptrace.context("b", longest);
      Hiptrace.context("c", longest);
      Hiptrace.context("d", longest);
      Expect.tags("too large", "{a=" + longest + ", b=" + longest + ", c=" + longest + "}");
    }
  }
}
