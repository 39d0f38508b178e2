package com.acme.torch;

import dev.hiptrace.Hiptrace;
import dev.hiptrace.Range;
import java.util.function.DoubleSupplier;

/** Runs one workload. The arguments are train, nvtx, infer or graph, and the number of steps. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    Torch.load();
    int steps = Integer.parseInt(arguments[1]);
    switch (arguments[0]) {
      case "train" -> repeat(steps, new Training()::step);
      case "infer" -> repeat(steps, new Ranker()::score);
      case "graph" -> repeat(steps, new CapturedForward()::run);
      case "nvtx" -> {
        Training training = new Training();
        Torch.function("profiler", "start_nvtx").call();
        repeat(steps, training::step);
        Torch.function("profiler", "stop").call();
      }
      default -> throw new IllegalArgumentException("no workload is named " + arguments[0]);
    }
  }

  private static void repeat(int steps, DoubleSupplier step) {
    double result = Double.NaN;
    for (int i = 0; i < steps; i++) {
      try (Range _ = Hiptrace.range("step")) {
        result = step.getAsDouble();
      }
    }
    System.out.println("result " + result);
  }
}
