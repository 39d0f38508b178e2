package dev.hiptrace.it.programs;

import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Renames threads between calls whose value says which name they should have. */
public final class Renames {
  public static final int BUSY_CALLS = 2000;

  private Renames() {}

  public static void main(String[] arguments) throws InterruptedException {
    // So many calls that the name is no longer read for each.
    for (int job = 0; job < 3; job++) {
      rename(Thread.currentThread(), job);
      for (int i = 0; i < BUSY_CALLS; i++) {
        call(job);
      }
    }
    Thread.ofVirtual().start(() -> twoJobs(3, job -> rename(Thread.currentThread(), job))).join();
    Thread.ofPlatform().start(() -> twoJobs(5, Renames::haveRenamed)).join();
  }

  private static void twoJobs(int first, Consumer<Integer> rename) {
    for (int job = first; job < first + 2; job++) {
      rename.accept(job);
      call(job);
    }
  }

  private static void haveRenamed(int job) {
    Thread worker = Thread.currentThread();
    CompletableFuture.runAsync(() -> rename(worker, job)).join();
  }

  private static void rename(Thread thread, int job) {
    thread.setName("job " + job);
  }

  private static void call(int job) {
    Hip.call("hipMemset", 0, job, 0);
  }
}
