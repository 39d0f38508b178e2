package com.acme.torch;

import dev.hiptrace.Context;
import dev.hiptrace.Hiptrace;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Hands a training step to a pool for each request. One request first sleeps there. */
public final class Requests {
  public static final int COUNT = 50;
  public static final int SLOW = 31;

  private static final int WARM_UP_STEPS = 5;

  private Requests() {}

  public static void main(String[] arguments) throws Exception {
    Torch.load();
    Training training = new Training();
    float loss = Float.NaN;
    try (ExecutorService pool = Executors.newFixedThreadPool(2)) {
      for (int i = 0; i < WARM_UP_STEPS; i++) {
        pool.submit(training::step).get();
      }
      for (int i = 0; i < COUNT; i++) {
        boolean isSlow = i == SLOW;
        try (Context _ = Hiptrace.context("request", "r" + i)) {
          loss = pool.submit(() -> serve(training, isSlow)).get();
        }
      }
    }
    System.out.println("result " + loss);
  }

  private static float serve(Training training, boolean isSlow) throws InterruptedException {
    if (isSlow) {
      Thread.sleep(2000);
    }
    return training.step();
  }
}
