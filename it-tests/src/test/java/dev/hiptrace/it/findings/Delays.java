package dev.hiptrace.it.findings;

import dev.hiptrace.it.programs.Hip;
import java.lang.foreign.Arena;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;

/** Ways to hold up a thread, one for each cause of an idle GPU. */
final class Delays {
  interface Delay {
    void pass() throws Exception;
  }

  private static final int HOST_TO_HOST = 0;

  private Delays() {}

  static Delay forRule(String rule, long ms) {
    return switch (rule) {
      case "idle-host" -> () -> Thread.sleep(ms);
      case "idle-gc" -> repeatFor(ms, System::gc);
      case "idle-safepoint" -> repeatFor(ms, threadDump());
      case "idle-lock" -> () -> waitForLock(ms);
      case "idle-sync" -> waitForOtherDevice(ms);
      case "idle-runtime" -> repeatFor(ms, copyOnTheHost());
      default -> throw new IllegalArgumentException(rule);
    };
  }

  private static Delay repeatFor(long ms, Runnable step) {
    return () -> {
      for (long startNs = System.nanoTime(); System.nanoTime() - startNs < ms * 1_000_000; ) {
        step.run();
      }
    };
  }

  /** Looking for the owners of locks walks the heap, at a safepoint. */
  private static Runnable threadDump() {
    Object[] heap = Stream.generate(Object::new).limit(1_000_000).toArray();
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    return () -> heap[0] = threads.dumpAllThreads(true, true);
  }

  private static Runnable copyOnTheHost() {
    long bytes = 32 * Workbench.MIB;
    long from = Arena.global().allocate(2 * bytes).address();
    // On the default stream, it would wait for the GPU.
    long stream = Hip.nonBlockingStream();
    return () -> Hip.call("hipMemcpyAsync", from + bytes, from, bytes, HOST_TO_HOST, stream);
  }

  private static void waitForLock(long ms) throws InterruptedException {
    CountDownLatch held = new CountDownLatch(1);
    Thread.ofPlatform().start(() -> hold(held, ms));
    held.await();
    hold(held, 0);
  }

  private static synchronized void hold(CountDownLatch held, long ms) {
    held.countDown();
    try {
      Thread.sleep(ms);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  private static Delay waitForOtherDevice(long ms) {
    Hip.call("hipSetDevice", 1);
    long sleep = Hip.kernel("sleepMicroseconds");
    // A device's first work sets it up, which can take longer than the delay.
    long buffer = Hip.create("hipMalloc", Long.BYTES);
    Hip.call("hipMemset", buffer, 0, Long.BYTES);
    Hip.call("hipFree", buffer);
    Hip.call("hipSetDevice", 0);
    return () -> {
      Hip.call("hipSetDevice", 1);
      Hip.launch(sleep, 0, Hip.parameter(ms * 1000));
      Hip.call("hipDeviceSynchronize");
      Hip.call("hipSetDevice", 0);
    };
  }
}
