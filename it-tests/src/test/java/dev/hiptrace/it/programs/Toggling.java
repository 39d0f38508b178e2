package dev.hiptrace.it.programs;

import dev.hiptrace.Hiptrace;
import dev.hiptrace.Range;

/** Pauses and resumes as fast as it can while other threads launch. */
public final class Toggling {
  private static volatile boolean stopped;

  private Toggling() {}

  public static void main(String[] arguments) throws InterruptedException {
    long kernel = Hip.kernel("EmptyKernel");
    for (int i = 0; i < 4; i++) {
      long stream = Hip.nonBlockingStream();
      Thread.ofPlatform().daemon().start(() -> launchUntilTold(kernel, stream));
    }
    for (int i = 0; i < 300; i++) {
      Hiptrace.resume();
      Thread.sleep(2);
      Hiptrace.pause();
      Thread.sleep(1);
    }
    stopped = true;
    Thread.sleep(100);
  }

  private static void launchUntilTold(long kernel, long stream) {
    while (!stopped) {
      try (Range _ = Hiptrace.range("step")) {
        Hip.launch(kernel, stream);
      }
    }
  }
}
