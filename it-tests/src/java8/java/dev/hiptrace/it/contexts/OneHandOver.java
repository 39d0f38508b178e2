package dev.hiptrace.it.contexts;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Has a pool make a mark for a request. */
public final class OneHandOver {
  private OneHandOver() {}

  public static void main(String[] arguments) throws Exception {
    ExecutorService pool = Executors.newFixedThreadPool(1);
    Expect.in(1, Expect.task("own thread", 1));
    Expect.in(2, () -> pool.execute(Expect.task("pool", null)));
    Pools.finish(pool);
    Expect.printCount();
  }
}
