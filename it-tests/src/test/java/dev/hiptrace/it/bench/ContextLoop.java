package dev.hiptrace.it.bench;

import dev.hiptrace.Hiptrace;
import dev.hiptrace.it.programs.Hip;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;

/** Prints the nanoseconds for one round of each {@link Step}. */
final class ContextLoop {
  enum Step {
    CONTEXT,
    CALL,
    CALL_IN_CONTEXT,
    EXECUTE,
    SUBMIT,
    FORK_JOIN,
    FUTURE
  }

  private static final int BATCH = 2_000;
  private static final long RUN_NS = 1_000_000_000L;
  private static final String[] REQUESTS =
      Stream.generate(() -> UUID.randomUUID().toString()).limit(BATCH).toArray(String[]::new);

  private static final ExecutorService THREAD_POOL = Executors.newFixedThreadPool(1);
  private static final ExecutorService FORK_JOIN_POOL =
      new ForkJoinPool(1, ForkJoinPool.defaultForkJoinWorkerThreadFactory, null, true);

  private static final Semaphore GATE = new Semaphore(0);
  private static final Semaphore DONE = new Semaphore(0);

  private ContextLoop() {}

  /** The last task of a step's first batch makes a mark, to show that it had the context. */
  private static final class Task implements Runnable {
    static int left;
    static Step unmarked;

    @Override
    public void run() {
      if (--left == 0) {
        if (unmarked != null) {
          Hiptrace.mark(unmarked.name());
          unmarked = null;
        }
        DONE.release();
      }
    }
  }

  public static void main(String[] arguments) throws Throwable {
    for (Step step : Step.values()) {
      Task.unmarked = step;
      long fastestNs = Long.MAX_VALUE;
      // Contexts with calls would otherwise outrun the drain.
      int pauseMs = step == Step.CALL || step == Step.CALL_IN_CONTEXT ? 1 : 0;
      for (long endNs = 0, beginNs = 0; beginNs <= endNs; Thread.sleep(pauseMs)) {
        beginNs = System.nanoTime();
        batch(step);
        fastestNs = Math.min(fastestNs, System.nanoTime() - beginNs);
        endNs = endNs == 0 ? System.nanoTime() + RUN_NS : endNs;
      }
      System.out.print((double) fastestNs / BATCH + " ");
    }
    THREAD_POOL.shutdown();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The last task says when all have run.
  private static void batch(Step step) throws Throwable {
    switch (step) {
      case CONTEXT -> contexts();
      case CALL -> calls();
      case CALL_IN_CONTEXT -> callsInContexts();
      case EXECUTE -> handOvers(THREAD_POOL, THREAD_POOL);
      case SUBMIT -> handOvers(THREAD_POOL, THREAD_POOL::submit);
      case FORK_JOIN -> handOvers(FORK_JOIN_POOL, FORK_JOIN_POOL);
      case FUTURE -> handOvers(THREAD_POOL, task -> CompletableFuture.runAsync(task, THREAD_POOL));
    }
  }

  private static void contexts() {
    for (String request : REQUESTS) {
      Hiptrace.context("request", request).close();
    }
  }

  private static void calls() throws Throwable {
    for (int i = 0; i < BATCH; i++) {
      Hip.check(CallLoop.currentDevice());
    }
  }

  private static void callsInContexts() throws Throwable {
    for (String request : REQUESTS) {
      try (var _ = Hiptrace.context("request", request)) {
        Hip.check(CallLoop.currentDevice());
      }
    }
  }

  /** The worker waits until all are submitted, so the time is the sum of both threads' parts. */
  private static void handOvers(Executor pool, Executor wayIn) {
    Task.left = BATCH;
    pool.execute(GATE::acquireUninterruptibly);
    try (var _ = Hiptrace.context("request", REQUESTS[0])) {
      for (int i = 0; i < BATCH; i++) {
        wayIn.execute(new Task());
      }
    }
    GATE.release();
    DONE.acquireUninterruptibly();
  }
}
