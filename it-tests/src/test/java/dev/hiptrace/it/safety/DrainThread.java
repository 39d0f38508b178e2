package dev.hiptrace.it.safety;

import dev.hiptrace.Hiptrace;
import dev.hiptrace.it.harness.App;
import dev.hiptrace.it.harness.Build;
import java.util.concurrent.locks.LockSupport;

/** Lets a test program stall the agent's drain, as a hanging disk would. */
final class DrainThread {
  private DrainThread() {}

  static App canBeStalled(App app) {
    return app.env("SUSPEND_LIBRARY", Build.library("suspend", "suspend"));
  }

  static void suspend() {
    System.load(System.getenv("SUSPEND_LIBRARY"));
    // A pass that has just ended leaves it with no lock that the application might want.
    Hiptrace.flush();
    while (find().getState() != Thread.State.TIMED_WAITING) {
      LockSupport.parkNanos(1_000_000);
    }
    LockSupport.parkNanos(5_000_000);
    check(setSuspended(find(), true));
  }

  static void resume() {
    check(setSuspended(find(), false));
  }

  private static Thread find() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().equals("hiptrace-drain"))
        .findFirst()
        .orElseThrow();
  }

  private static void check(int error) {
    if (error != 0) {
      throw new IllegalStateException("JVMTI error " + error);
    }
  }

  private static native int setSuspended(Thread thread, boolean suspended);
}
