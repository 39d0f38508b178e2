package dev.hiptrace.it.styles;

import dev.hiptrace.it.programs.Hip;

/** Two callers, each with a long loop of its own, that reach the GPU through a lambda. */
public final class OneAfterTheOther {
  public static final int LAUNCHES = 50_000;

  private OneAfterTheOther() {}

  public static void main(String[] arguments) {
    long kernel = Hip.kernel("EmptyKernel");
    Runnable launch = () -> Hip.launch(kernel, 0);
    train(launch);
    evaluate(launch);
  }

  private static void train(Runnable launch) {
    repeat(launch);
  }

  private static void evaluate(Runnable launch) {
    repeat(launch);
  }

  private static void repeat(Runnable launch) {
    for (int i = 0; i < LAUNCHES; i++) {
      launch.run();
    }
  }
}
