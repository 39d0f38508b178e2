package dev.hiptrace.agent;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;

/** Ends the trace after the application's shutdown hooks, which may use the GPU, have finished. */
final class ExitHook implements Runnable {
  /** The JDK runs its own hooks in order; the application's are in slot 1. */
  private static final int LAST_SLOT = 9;

  private static final int FIRST_FREE_SLOT = 3;

  private final Tracer tracer;

  private ExitHook(Tracer tracer) {
    this.tracer = tracer;
  }

  static void register(Tracer tracer) throws ReflectiveOperationException {
    Method add =
        Class.forName("java.lang.Shutdown")
            .getDeclaredMethod("add", int.class, boolean.class, Runnable.class);
    add.setAccessible(true);
    for (int slot = LAST_SLOT; ; slot--) {
      try {
        add.invoke(null, slot, true, new ExitHook(tracer));
        return;
      } catch (InvocationTargetException takenByAnotherAgent) {
        if (slot == FIRST_FREE_SLOT) {
          throw takenByAnotherAgent;
        }
      }
    }
  }

  @Override
  public void run() {
    tracer.exit();
  }
}
