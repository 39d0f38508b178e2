package dev.hiptrace.it.contexts;

import static dev.hiptrace.it.contexts.Expect.during;
import static dev.hiptrace.it.contexts.Expect.in;
import static dev.hiptrace.it.contexts.Expect.request;
import static dev.hiptrace.it.contexts.Expect.task;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;

import dev.hiptrace.Hiptrace;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;

/** Hands work to thread pools in every way that can go wrong. */
@SuppressWarnings("FutureReturnValueIgnored") // Each pool is awaited as a whole.
final class Pools {
  private Pools() {}

  /** It must come before any context, so that the workers run the JDK's unchanged code. */
  static void withOldWorkers() throws Exception {
    List<ExecutorService> idle =
        Arrays.asList(
            Executors.newFixedThreadPool(1),
            Executors.newCachedThreadPool(),
            Executors.newScheduledThreadPool(1),
            new ForkJoinPool(1));
    for (ExecutorService pool : idle) {
      awaitWaiting(pool.submit(Thread::currentThread).get());
    }
    withABusyOldWorker();
    for (ExecutorService pool : idle) {
      during("idle", () -> pool.submit(task("idle old worker", "idle"))).get();
      pool.execute(task("after an idle old worker's task", null));
      finish(pool);
    }
  }

  private static void awaitWaiting(Thread worker) throws InterruptedException {
    while (worker.getState() == Thread.State.RUNNABLE) {
      Thread.sleep(1);
    }
  }

  private static void withABusyOldWorker() throws Exception {
    ExecutorService pool = Executors.newFixedThreadPool(1);
    pool.submit(() -> Hiptrace.context("request", "never closed")).get();
    pool.execute(task("after the first context", null));
    in(1, () -> pool.execute(task("old worker", 1)));
    during(2, () -> pool.submit(task("submit", 2)));
    pool.execute(task("after a task", null));
    Hiptrace.pushExternalId(7);
    pool.execute(() -> Expect.tags("id", "{} 7"));
    pool.execute(() -> Hiptrace.pushExternalId(8));
    Hiptrace.popExternalId();
    pool.execute(task("after an id that was left", null));
    finish(pool);
  }

  static void all() throws Exception {
    failing();
    oneTaskManyTimes();
    rejecting();
    scheduled();
    withTaggedThreads();
    handingItselfOn();
  }

  private static void failing() throws Exception {
    ExecutorService pool =
        Executors.newFixedThreadPool(
            1,
            worker -> {
              Thread thread = new Thread(worker);
              thread.setUncaughtExceptionHandler((dead, thrown) -> task("handler", null).run());
              return thread;
            });
    in(3, () -> pool.execute(task("first task", 3)));
    Thread doomed = pool.submit(Thread::currentThread).get();
    Runnable fails =
        () -> {
          throw new IllegalStateException();
        };
    during(4, () -> pool.submit(fails));
    pool.execute(task("after a failed future", null));
    in(5, () -> pool.execute(fails));
    pool.execute(task("after a dead worker", null));
    doomed.join();
    finish(pool);
  }

  private static void oneTaskManyTimes() throws Exception {
    HeldPool pool = new HeldPool(10, new ThreadPoolExecutor.AbortPolicy());
    HeldPool other = new HeldPool(10, new ThreadPoolExecutor.AbortPolicy());
    Runnable shared = inTurn("shared", "none", "b", "none", "c", "other");
    in("other", () -> other.execute(shared));
    in("removed", () -> pool.execute(shared));
    Expect.that(shared.equals(pool.getQueue().peek()), "the queue holds the task itself");
    Expect.that(pool.remove(shared), "the task can be removed");
    pool.execute(shared);
    in("b", () -> pool.execute(shared));
    during("cancelled", () -> pool.submit(shared)).cancel(false);
    pool.execute(shared);
    in("c", () -> pool.execute(shared));
    pool.finish();
    other.finish();
  }

  private static void rejecting() throws Exception {
    HeldPool aborts = new HeldPool(1, new ThreadPoolExecutor.AbortPolicy());
    Runnable shared = inTurn("abort", "a", "c");
    in("a", () -> aborts.execute(shared));
    try {
      in("b", () -> aborts.execute(shared));
      Expect.that(false, "the pool is full");
    } catch (RejectedExecutionException expected) {
      aborts.drain();
    }
    in("c", () -> aborts.execute(shared));
    aborts.finish();

    HeldPool discards = new HeldPool(2, new ThreadPoolExecutor.DiscardOldestPolicy());
    Runnable survivor = inTurn("discard oldest", "c", "d");
    for (String request : Arrays.asList("a", "b", "c", "d")) {
      in(request, () -> discards.execute(survivor));
    }
    discards.finish();

    Queue<Runnable> turnedAway = new ArrayDeque<>();
    HeldPool retries = new HeldPool(1, (task, pool) -> turnedAway.add(task));
    in("a", () -> retries.execute(task("before a rejection", "a")));
    in("b", () -> retries.execute(task("queued by the handler", "b")));
    retries.drain();
    retries.getQueue().put(turnedAway.remove());
    retries.finish();
  }

  private static void scheduled() throws Exception {
    ScheduledExecutorService pool = Executors.newScheduledThreadPool(1);
    during(6, () -> pool.schedule(task("delayed", 6), 1, MILLISECONDS)).get();
    CountDownLatch runs = new CountDownLatch(3);
    Runnable periodic =
        () -> {
          Expect.tags("periodic", request(7));
          Hiptrace.context("left", "open");
          runs.countDown();
        };
    Future<?> repeating = during(7, () -> pool.scheduleAtFixedRate(periodic, 0, 1, MILLISECONDS));
    runs.await();
    repeating.cancel(false);
    pool.submit(task("after a periodic task", null)).get();
    finish(pool);
  }

  private static void withTaggedThreads() throws Exception {
    ExecutorService pool =
        Executors.newFixedThreadPool(1, worker -> new Thread(() -> in("pool", worker)));
    pool.execute(task("the factory's", "pool"));
    in(8, () -> pool.execute(task("over the factory's", 8)));
    pool.execute(task("the factory's again", "pool"));
    finish(pool);
  }

  private static void handingItselfOn() throws Exception {
    ExecutorService pool = Executors.newFixedThreadPool(1);
    CountDownLatch done = new CountDownLatch(1);
    handOn(pool, 0, done);
    done.await();
    finish(pool);
  }

  private static void handOn(ExecutorService pool, int round, CountDownLatch done) {
    if (round == 500) {
      Expect.tags("after many generations", request(499) + " 499");
      done.countDown();
      return;
    }
    Hiptrace.pushExternalId(round);
    in(round, () -> pool.execute(() -> handOn(pool, round + 1, done)));
    Hiptrace.popExternalId();
  }

  /** One task that expects each of these requests in turn. */
  private static Runnable inTurn(String where, String... requests) {
    Queue<String> expected = new LinkedBlockingQueue<>(Arrays.asList(requests));
    return () -> {
      String request = expected.remove();
      task(where, request.equals("none") ? null : request).run();
    };
  }

  static void finish(ExecutorService pool) throws InterruptedException {
    pool.shutdown();
    Expect.that(pool.awaitTermination(1, MINUTES), "the pool ends");
  }

  /** Its one worker is kept busy at first. */
  private static final class HeldPool extends ThreadPoolExecutor {
    private final Semaphore gate = new Semaphore(0);

    HeldPool(int capacity, RejectedExecutionHandler handler) {
      super(1, 1, 0, MINUTES, new LinkedBlockingQueue<>(capacity), handler);
      execute(gate::acquireUninterruptibly);
    }

    void drain() throws InterruptedException {
      gate.release();
      while (!getQueue().isEmpty() || getCompletedTaskCount() < 2) {
        Thread.sleep(1);
      }
    }

    void finish() throws InterruptedException {
      gate.release();
      Pools.finish(this);
    }
  }
}
