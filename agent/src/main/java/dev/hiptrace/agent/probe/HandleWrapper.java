package dev.hiptrace.agent.probe;

import dev.hiptrace.hooks.HiptraceListener;
import java.lang.invoke.MethodHandle;
import org.jspecify.annotations.Nullable;

/** Instruments the application's FFM downcalls, from JDK 21 on. */
public interface HandleWrapper {
  /** As {@link HiptraceListener#linked}. */
  MethodHandle wrap(
      MethodHandle handle, @Nullable Object symbol, Object descriptor, Object[] options);
}
