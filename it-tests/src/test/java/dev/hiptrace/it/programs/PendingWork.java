package dev.hiptrace.it.programs;

import java.util.concurrent.locks.LockSupport;

/** Exits without waiting for its work, in the way that its argument names. */
public final class PendingWork {
  private PendingWork() {}

  public static void main(String[] arguments) {
    long empty = Hip.kernel("EmptyKernel");
    long stream = Hip.nonBlockingStream();
    switch (arguments[0]) {
      case "streams" -> {
        long slow = Hip.kernel("sleepMicroseconds");
        Hip.launch(slow, stream, Hip.parameter(300_000));
        Hip.launch(empty, 0);
        Hip.launch(empty, 2); // This thread's own default stream.
        Hip.call("hipSetDevice", 1);
        Hip.launch(Hip.kernel("EmptyKernel"), 0);
        System.exit(7);
      }
      case "hook" ->
          Runtime.getRuntime().addShutdownHook(new Thread(() -> launchLate(empty, stream)));
      case "capture" -> {
        Hip.launch(empty, stream);
        Hip.launch(empty, 0);
        Hip.call("hipStreamBeginCapture", stream, 0);
        Hip.launch(empty, stream);
      }
      case "endless" -> {
        Hip.launch(empty, 0);
        Hip.launch(Hip.kernel("spinForever"), stream);
        Hip.launch(empty, stream);
      }
      default -> throw new IllegalArgumentException(arguments[0]);
    }
  }

  private static void launchLate(long kernel, long stream) {
    LockSupport.parkNanos(500_000_000);
    Hip.launch(kernel, stream);
  }
}
