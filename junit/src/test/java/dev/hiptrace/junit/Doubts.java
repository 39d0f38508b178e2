package dev.hiptrace.junit;

import dev.hiptrace.Hiptrace;
import dev.hiptrace.gpu.Gpu;
import java.util.Map;
import java.util.TreeMap;

/** Captures a block that keeps to every limit, and prints what comes of each assertion. */
final class Doubts {
  private Doubts() {}

  static Map<String, Runnable> assertions(GpuWork work) {
    return new TreeMap<>(
        Map.of(
            "bytes", () -> work.assertCopiedBytesAtMost(1),
            "finding", () -> work.assertNoFinding("tiny-launches"),
            "launches", () -> work.assertLaunchesAtMost(1),
            "leaks", work::assertNothingLeaked,
            "syncs", () -> work.assertSyncsAtMost(1)));
  }

  public static void main(String[] arguments) {
    for (int i = Integer.getInteger("marks", 0); i > 0; i--) {
      Hiptrace.mark("one of too many");
    }
    Hiptrace.flush();
    if (!Boolean.getBoolean("noGpu")) {
      Gpu.open().select(0);
    }
    attempt(
        "capture", () -> assertions(new GpuRecorder().capture(() -> {})).forEach(Doubts::attempt));
  }

  private static void attempt(String name, Runnable assertion) {
    try {
      assertion.run();
      System.out.println(name + ": passes");
    } catch (AssertionError e) {
      System.out.println(name + ": " + e.getMessage().replace('\n', ' '));
    }
  }
}
