package dev.hiptrace.it.styles;

import java.lang.reflect.Method;
import java.util.stream.Stream;

/** A JNI library that opens HIP only after it has itself been loaded and called. */
class Jni implements Launcher {
  Jni() {
    System.load(System.getProperty("vendor.library"));
    if (step(0, 0.5, 1, 2, 3, 4, 0.25f, 5) != 0 || step(1, 0.5, 1, 2, 3, 4, 0.25f, 5) != 0) {
      throw new IllegalStateException();
    }
  }

  static native int step(
      int step, double half, long a, long b, long c, long d, float quarter, long e);

  @Override
  public int launch() throws Throwable {
    return step(2, 0.5, 1, 2, 3, 4, 0.25f, 5);
  }

  static final class Reflective extends Jni {
    private final Method step =
        Stream.of(Jni.class.getDeclaredMethods())
            .filter(method -> method.getName().equals("step"))
            .findFirst()
            .get();

    @Override
    public int launch() throws Throwable {
      return (Integer) step.invoke(null, 2, 0.5, 1, 2, 3, 4, 0.25f, 5);
    }
  }
}
