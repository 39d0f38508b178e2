package dev.hiptrace.it.bench;

import dev.hiptrace.it.programs.Hip;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;

/**
 * Calls {@code hipGetDevice} ten methods below its loop, or launches a kernel five below it. Prints
 * the nanoseconds of its thread's CPU time for one call, and how many calls and launches it made.
 */
final class DeepLoop {
  private static final long RUN_NS = 4_000_000_000L;
  private static final int LAUNCHES_IN_BATCH = 2000;

  /** Two to load the kernel, one for the stream, and one to end. */
  private static final int OTHER_CALLS = 4;

  private static long kernel;
  private static long stream;

  private DeepLoop() {}

  /** Takes "launch" or "query", and a peer's name or nothing. */
  public static void main(String[] arguments) throws Throwable {
    boolean launches = arguments[0].equals("launch");
    Peer peer = Peer.start(arguments.length > 1 ? arguments[1] : "");
    kernel = Hip.kernel("EmptyKernel");
    stream = Hip.nonBlockingStream();
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    int batch = launches ? LAUNCHES_IN_BATCH : CallLoop.BATCH;
    long fastestNs = Long.MAX_VALUE;
    long made = 0;
    for (long endNs = System.nanoTime() + RUN_NS; System.nanoTime() < endNs; made += batch) {
      long beginNs = threads.getCurrentThreadCpuTime();
      if (launches) {
        launches();
      } else {
        queries();
      }
      fastestNs = Math.min(fastestNs, threads.getCurrentThreadCpuTime() - beginNs);
    }
    Hip.call("hipStreamSynchronize", stream);
    long kernels = launches ? made : 0;
    peer.expect(made + OTHER_CALLS, kernels);
    System.out.println((double) fastestNs / batch + " " + (made + OTHER_CALLS) + " " + kernels);
  }

  private static void launches() {
    for (int i = 0; i < LAUNCHES_IN_BATCH; i++) {
      launchFrom5();
    }
  }

  private static void launchFrom5() {
    launchFrom4();
  }

  private static void launchFrom4() {
    launchFrom3();
  }

  /** The binding has the last two frames. */
  private static void launchFrom3() {
    Hip.launch(kernel, stream);
  }

  private static void queries() throws Throwable {
    for (int i = 0; i < CallLoop.BATCH; i++) {
      Hip.check(queryFrom10());
    }
  }

  private static int queryFrom10() throws Throwable {
    return queryFrom9();
  }

  private static int queryFrom9() throws Throwable {
    return queryFrom8();
  }

  private static int queryFrom8() throws Throwable {
    return queryFrom7();
  }

  private static int queryFrom7() throws Throwable {
    return queryFrom6();
  }

  private static int queryFrom6() throws Throwable {
    return queryFrom5();
  }

  private static int queryFrom5() throws Throwable {
    return queryFrom4();
  }

  private static int queryFrom4() throws Throwable {
    return queryFrom3();
  }

  private static int queryFrom3() throws Throwable {
    return queryFrom2();
  }

  private static int queryFrom2() throws Throwable {
    return CallLoop.currentDevice();
  }
}
