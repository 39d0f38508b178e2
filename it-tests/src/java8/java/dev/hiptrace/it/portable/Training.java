package dev.hiptrace.it.portable;

import dev.hiptrace.Hiptrace;
import dev.hiptrace.Range;
import dev.hiptrace.Traced;

/** Launches from three lines, through a lambda and reflection, for longer than walks can follow. */
public final class Training {
  public static final int STEPS = 5_000;

  private final Gpu gpu = Gpu.open();

  private Training() {}

  public static void main(String[] arguments) throws Exception {
    Training training = new Training();
    Thread worker = new Thread(() -> training.epoch(), "trainer");
    worker.start();
    worker.join();
    Training.class.getDeclaredMethod("evaluate").invoke(training);
    System.gc();
  }

  void epoch() {
    Hiptrace.pushExternalId(42);
    try (Range unused = Hiptrace.range()) {
      for (int i = 0; i < STEPS; i++) {
        step();
      }
    }
    Hiptrace.popExternalId();
  }

  private void step() {
    Gpu.check(gpu.launch()); // forward
    Gpu.check(gpu.launch()); // backward
  }

  @Traced("evaluation")
  void evaluate() {
    Gpu.check(gpu.launch()); // evaluate
    System.out.println(gpu.setDevice(99));
  }
}
