package dev.hiptrace.it.portable;

/**
 * Calls HIP through JNI. Prints the nanoseconds for a call in the fastest batch, and how many calls
 * it made.
 */
public final class JniLoop {
  private static final int BATCH = 100_000;
  private static final long RUN_NS = 3_000_000_000L;
  private static final Gpu GPU = new JniGpu();

  private JniLoop() {}

  public static void main(String[] arguments) {
    long fastestNs = Long.MAX_VALUE;
    long calls = 0;
    for (long endNs = System.nanoTime() + RUN_NS; System.nanoTime() < endNs; calls += BATCH) {
      long beginNs = System.nanoTime();
      batch();
      fastestNs = Math.min(fastestNs, System.nanoTime() - beginNs);
    }
    System.out.println((double) fastestNs / BATCH + " " + calls);
  }

  private static void batch() {
    for (int i = 0; i < BATCH; i++) {
      Gpu.check(GPU.setDevice(0));
    }
  }
}
