package dev.hiptrace.examples;

import dev.hiptrace.gpu.Gpu;
import dev.hiptrace.gpu.GpuException;
import java.util.function.Consumer;

/** What the examples' main methods share: their arguments, and how they end on an error. */
final class Example {
  private Example() {}

  /** Runs a program on this machine's GPU runtime. A failure is one line and exit code 1. */
  static void run(Consumer<Gpu> program) {
    try {
      program.accept(Gpu.open());
    } catch (GpuException e) {
      exit(1, String.valueOf(e.getMessage()));
    }
  }

  /** Reads the arguments as whole numbers, with a default for each that is left out. */
  static int[] numbers(String[] arguments, String usage, int... defaults) {
    if (arguments.length > defaults.length) {
      exit(2, "too many arguments; usage: " + usage);
    }
    int[] numbers = defaults.clone();
    for (int i = 0; i < arguments.length; i++) {
      String text = arguments[i].strip();
      if (!text.matches("[0-9]{1,9}")) {
        exit(2, "'" + text + "' is not a whole number from 0 to 999999999; usage: " + usage);
      }
      numbers[i] = Integer.parseInt(text);
    }
    return numbers;
  }

  static void exit(int code, String message) {
    System.err.println(message);
    System.exit(code);
  }
}
