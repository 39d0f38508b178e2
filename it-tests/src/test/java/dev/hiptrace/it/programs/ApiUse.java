package dev.hiptrace.it.programs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hiptrace.Hiptrace;
import dev.hiptrace.Range;
import dev.hiptrace.Traced;
import java.util.Scanner;

/** Uses all of the API, well and badly. */
public final class ApiUse {
  private ApiUse() {}

  public static void main(String[] arguments) throws InterruptedException {
    long kernel = Hip.kernel("EmptyKernel");
    try (Range _ = Hiptrace.range()) {
      annotated(kernel);
    }

    long started = Hiptrace.start("across threads", "requests");
    Thread stopper = new Thread(() -> Hiptrace.stop(started));
    stopper.start();
    stopper.join();

    Range outer = Hiptrace.range(null);
    Hiptrace.push("left open inside 😀");
    outer.close();
    outer.close();
    Hiptrace.mark(null);
    Hiptrace.pop();
    Hiptrace.stop(started);
    Hiptrace.popExternalId();

    Hiptrace.pause();
    Hiptrace.pushExternalId(-5);
    Hiptrace.push("inside a pause");
    Hiptrace.pop();
    Hiptrace.push("opened while paused");
    Hiptrace.resume();
    Hip.launch(Hip.kernel("sleepMicroseconds"), 0, Hip.parameter(200_000));
    Hiptrace.pause();
    Hiptrace.pop();
    Hip.launch(kernel, 0);
    Hiptrace.resume();

    Hiptrace.push("never closed");
    Hiptrace.flush();
    System.out.println("flushed");
    var _ = new Scanner(System.in, UTF_8).hasNext();
  }

  @Traced(value = "by annotation", group = "model")
  private static void annotated(long kernel) {
    unnamed();
    Hip.launch(kernel, 0);
  }

  @Traced
  private static void unnamed() {}
}
