package dev.hiptrace.agent.learning;

import dev.hiptrace.agent.messages.Notices;
import dev.hiptrace.instrumentation.HotSwaps;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.util.Collections;
import java.util.List;

/** Retransforms classes so that one which the JVM refuses holds up no other. */
public final class Retransformation {
  private Retransformation() {}

  public static void run(
      Instrumentation jvm, HotSwaps swaps, List<Class<?>> classes, Notices notices) {
    try {
      swaps.retransform(jvm, classes);
    } catch (UnmodifiableClassException | RuntimeException | LinkageError | InternalError e) {
      if (classes.size() == 1) {
        if (!swaps.isSwapped(classes.get(0))) {
          notices.add(classes.get(0).getName() + " is not instrumented: " + e);
        }
        return;
      }
      for (Class<?> one : classes) {
        run(jvm, swaps, Collections.singletonList(one), notices);
      }
    }
  }
}
