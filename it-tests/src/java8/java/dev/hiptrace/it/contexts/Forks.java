package dev.hiptrace.it.contexts;

import static dev.hiptrace.it.contexts.Expect.during;
import static dev.hiptrace.it.contexts.Expect.in;
import static dev.hiptrace.it.contexts.Expect.task;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.hiptrace.Hiptrace;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.ScheduledExecutorService;
import java.util.stream.IntStream;

/** Hands work to fork-join pools, to stages of futures and to virtual threads. */
final class Forks {
  private Forks() {}

  static void all() throws Exception {
    forking();
    helping();
    staging();
    if (!System.getProperty("java.specification.version").matches("1\\.8|1\\d")) {
      virtualThreads();
    }
  }

  private static void forking() throws Exception {
    ForkJoinPool pool = new ForkJoinPool(3);
    in(1, () -> pool.execute(task("execute", 1)));
    during(2, () -> pool.submit(task("submit", 2))).get();
    during(3, () -> pool.invoke(ForkJoinTask.adapt(task("invoke", 3))));
    during(4, () -> pool.invokeAll(Collections.nCopies(4, Executors.callable(task("all", 4)))));
    during(5, () -> ForkJoinTask.adapt(task("invoked in place", 5)).invoke());
    Runnable half = task("half", 6);
    in(6, () -> ForkJoinTask.invokeAll(ForkJoinTask.adapt(half), ForkJoinTask.adapt(half)));
    Runnable element = task("stream", 7);
    during(
            7,
            () -> pool.submit(() -> IntStream.range(0, 64).parallel().forEach(i -> element.run())))
        .get();
    in(7, () -> IntStream.range(0, 64).parallel().forEach(i -> element.run()));
    if (pool instanceof ScheduledExecutorService) {
      ScheduledExecutorService delays = (ScheduledExecutorService) pool;
      during(8, () -> delays.schedule(task("delayed", 8), 1, MILLISECONDS)).get();
    }
    Pools.finish(pool);
  }

  /** The pool's one thread runs a task of no request while it waits for it in one. */
  private static void helping() throws Exception {
    ForkJoinPool pool =
        new ForkJoinPool(
            1, ForkJoinPool.defaultForkJoinWorkerThreadFactory, (thread, meant) -> {}, false);
    CountDownLatch done = new CountDownLatch(1);
    pool.execute(
        () -> {
          ForkJoinTask<?> unrelated = ForkJoinTask.adapt(task("helped", null)).fork();
          Hiptrace.context("request", "waiting");
          unrelated.join();
          task("after helping", "waiting").run();
          done.countDown();
          throw new IllegalStateException();
        });
    done.await();
    pool.execute(task("after a failure", null));
    Pools.finish(pool);
  }

  private static void staging() throws Exception {
    Executor unknown = task -> new Thread(task).start();
    during(1, () -> CompletableFuture.runAsync(task("common pool", 1))).get();
    during(2, () -> CompletableFuture.supplyAsync(() -> run("own executor", 2), unknown)).get();

    CompletableFuture<Object> source = new CompletableFuture<>();
    CompletableFuture<Object> second = new CompletableFuture<>();
    List<CompletableFuture<?>> stages = new ArrayList<>();
    stages.add(source.thenRun(task("added with none", null)));
    stages.add(during(3, () -> source.thenApply(x -> run("apply", 3))));
    stages.add(during(4, () -> source.thenAcceptAsync(x -> run("accept", 4), unknown)));
    stages.add(during(5, () -> source.thenCombine(second, (x, y) -> run("combine", 5))));
    stages.add(during(6, () -> source.runAfterEitherAsync(second, task("either", 6))));
    stages.add(during(7, () -> source.whenComplete((x, thrown) -> run("complete", 7))));
    stages.add(during(8, () -> source.thenCompose(x -> second.thenRun(task("compose", 8)))));
    CompletableFuture<Object> failed = source.thenApply(x -> (String) x);
    stages.add(during(9, () -> failed.exceptionally(thrown -> run("recover", 9))));
    stages.add(during(10, () -> failed.handle((x, thrown) -> run("handle", 10))));
    in(
        "completing",
        () -> {
          source.complete(0);
          second.complete(0);
          task("after completing", "completing").run();
        });
    stages.add(during(11, () -> source.thenRunAsync(task("already complete", 11))));
    stages.forEach(CompletableFuture::join);
  }

  private static Object run(String where, Object request) {
    task(where, request).run();
    return where;
  }

  @SuppressWarnings("ThreadPriorityCheck") // It takes a virtual thread off its carrier.
  private static void virtualThreads() throws Exception {
    List<Thread> threads = new ArrayList<>();
    for (int i = 0; i < 50; i++) {
      Runnable check = task("virtual", i % 5 == 0 ? null : i);
      Runnable work =
          () -> {
            check.run();
            Thread.yield();
            check.run();
          };
      threads.add(i % 5 == 0 ? startVirtual(work) : during(i, () -> startVirtual(work)));
    }
    Runnable showsItsStack =
        () -> {
          String stack = Arrays.toString(new Throwable().getStackTrace());
          task("stack", stack.contains("Hiptrace") ? stack : "traced").run();
        };
    threads.add(during("traced", () -> startVirtual(showsItsStack)));
    for (Thread thread : threads) {
      thread.join();
    }
  }

  private static Thread startVirtual(Runnable task) throws ReflectiveOperationException {
    return (Thread) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, task);
  }
}
