package dev.hiptrace.it.samples;

import dev.hiptrace.it.portable.Gpu;
import java.io.IOException;
import java.util.concurrent.locks.LockSupport;

/**
 * One thread computes and calls HIP beside 499 that wake twice a second, half of which call HIP
 * too. Prints by how many percent sampling slows the one, over pairs of spells with and without it,
 * and the standard error of that.
 */
public final class SampledLoop {
  private static final int THREADS = 500;
  private static final int DEPTH = 30;
  private static final long SPELL_NS = 500_000_000;

  /** Long enough for the sampler to spend what it is allowed at the start. */
  private static final int WARM_SPELLS = 20;

  private static final Gpu GPU = Gpu.open();
  private static volatile long sink;

  private SampledLoop() {}

  /** The argument is the number of pairs. */
  public static void main(String[] arguments) throws IOException {
    System.load(System.getProperty("switch.library"));
    for (int i = 1; i < THREADS; i++) {
      boolean feeds = i % 2 == 0;
      Thread thread = new Thread(() -> doze(feeds));
      thread.setDaemon(true);
      thread.start();
    }
    for (int i = 0; i < WARM_SPELLS; i++) {
      stepNs();
    }
    Spells spells =
        new Spells(
            Integer.parseInt(arguments[0]),
            on -> {
              switchSampler(on);
              return stepNs();
            });
    System.out.println(spells.percent + " " + spells.standardError);
  }

  private static native void switchSampler(long on);

  private static void doze(boolean feeds) {
    while (true) {
      LockSupport.parkNanos(SPELL_NS);
      if (feeds) {
        Gpu.check(GPU.setDevice(0));
      }
    }
  }

  private static double stepNs() {
    long beginNs = System.nanoTime();
    long steps = 0;
    for (; System.nanoTime() - beginNs < SPELL_NS; steps++) {
      step(DEPTH);
    }
    return (double) (System.nanoTime() - beginNs) / steps;
  }

  private static void step(int depth) {
    if (depth > 0) {
      step(depth - 1);
      return;
    }
    long value = sink;
    for (int i = 0; i < 20_000; i++) {
      value = value * 6364136223846793005L + (value >>> 29) + 1;
    }
    sink = value;
    Gpu.check(GPU.setDevice(0));
  }
}
