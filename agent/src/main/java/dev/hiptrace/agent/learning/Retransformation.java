package dev.hiptrace.agent.learning;

import dev.hiptrace.agent.messages.Notices;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.util.Collections;
import java.util.List;

/** Retransforms classes so that one which the JVM refuses holds up no other. */
public final class Retransformation {
  private Retransformation() {}

  public static void run(Instrumentation jvm, List<Class<?>> classes, Notices notices) {
    try {
      jvm.retransformClasses(classes.toArray(new Class<?>[0]));
    } catch (UnmodifiableClassException | RuntimeException | LinkageError | InternalError e) {
      if (classes.size() == 1) {
        notices.add(classes.get(0).getName() + " is not instrumented: " + e);
        return;
      }
      for (Class<?> one : classes) {
        run(jvm, Collections.singletonList(one), notices);
      }
    }
  }
}
