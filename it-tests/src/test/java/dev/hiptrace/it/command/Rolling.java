package dev.hiptrace.it.command;

import dev.hiptrace.Hiptrace;
import dev.hiptrace.it.programs.Hip;
import java.util.concurrent.CompletableFuture;

/**
 * Outgrows a small {@code maxSize} once for each line of its input. Its main thread stays quiet, so
 * that its first records outlive those of the thread that does the work.
 */
public final class Rolling {
  /** With an id that jumps about, a mark takes a dozen bytes or more. */
  static final int MARKS_PER_ROUND = 400_000;

  static final int IDLE_MS = 300;

  /** Enough to fill the chunk that holds the first op. */
  private static final int LAUNCHES = 8000;

  private Rolling() {}

  public static void main(String[] arguments) throws Exception {
    long kernel = Hip.kernel("EmptyKernel");
    long buffer = Hip.create("hipMalloc", 1024);
    Hip.launch(kernel, 0);
    CompletableFuture.runAsync(() -> work(kernel, buffer)).join();
    for (int round = 1; System.in.read() >= 0; round++) {
      Hiptrace.mark("quiet");
      CompletableFuture.runAsync(Rolling::flood).join();
      Hiptrace.flush();
      System.out.println("round " + round);
    }
    Hip.launch(kernel, 0);
    Hip.call("hipDeviceSynchronize");
    Thread.sleep(IDLE_MS);
    Hip.launch(kernel, 0);
    Hip.call("hipDeviceSynchronize");
    Hip.create("hipMalloc", 2048);
  }

  private static void work(long kernel, long buffer) {
    Hip.call("hipFree", buffer);
    for (int i = 0; i < LAUNCHES; i++) {
      Hip.launch(kernel, 0);
    }
    Hip.call("hipDeviceSynchronize");
  }

  private static void flood() {
    for (long i = 0; i < MARKS_PER_ROUND; i++) {
      Hiptrace.pushExternalId(i * 0x9e3779b97f4a7c15L);
      Hiptrace.mark("busy");
      Hiptrace.popExternalId();
    }
  }
}
