package dev.hiptrace.agent;

import dev.hiptrace.instrumentation.Transformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.util.List;

/** Retransforms classes so that one which the JVM refuses holds up no other. */
public final class Retransformation {
  private Retransformation() {}

  public static void run(Instrumentation jvm, List<Class<?>> classes, Transformer.Host host) {
    try {
      jvm.retransformClasses(classes.toArray(new Class<?>[0]));
    } catch (UnmodifiableClassException | RuntimeException | LinkageError | InternalError e) {
      if (classes.size() == 1) {
        host.notice(classes.getFirst().getName() + " is not instrumented: " + e);
        return;
      }
      for (Class<?> one : classes) {
        run(jvm, List.of(one), host);
      }
    }
  }
}
