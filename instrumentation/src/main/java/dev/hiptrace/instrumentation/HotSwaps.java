package dev.hiptrace.instrumentation;

import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;

/**
 * Keeps the agent from undoing what a debugger or another agent has redefined. A retransformation
 * starts from the code that the JVM read when it was asked for, which a swap may overtake. On older
 * JDKs it starts from the code of the first load, if an agent changed that.
 */
public final class HotSwaps {
  private final Set<Class<?>> swapped =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));
  private final ThreadLocal<Boolean> isRetransforming = new ThreadLocal<>();

  HotSwaps() {}

  /** Leaves swapped classes out. Fails and changes nothing if one is swapped meanwhile. */
  public void retransform(Instrumentation jvm, List<Class<?>> classes)
      throws UnmodifiableClassException {
    List<Class<?>> unswapped = new ArrayList<>(classes);
    unswapped.removeAll(swapped);
    isRetransforming.set(true);
    try {
      jvm.retransformClasses(unswapped.toArray(new Class<?>[0]));
    } finally {
      isRetransforming.remove();
    }
  }

  public boolean isSwapped(Class<?> type) {
    return swapped.contains(type);
  }

  /** Takes note of a change that this thread is making. Returns false if it would undo a swap. */
  boolean admit(Class<?> changing) {
    if (isRetransforming.get() != null) {
      return !isSwapped(changing);
    }
    if (!isInAnotherAgentsRetransformation()) {
      swapped.add(changing);
    }
    return true;
  }

  /** A transformer is not told why a class changes. */
  private static boolean isInAnotherAgentsRetransformation() {
    for (StackTraceElement frame : new Throwable().getStackTrace()) {
      if (frame.getClassName().equals("sun.instrument.InstrumentationImpl")
          && frame.getMethodName().equals("retransformClasses")) {
        return true;
      }
    }
    return false;
  }
}
