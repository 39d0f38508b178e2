package dev.hiptrace.it.programs;

import dev.hiptrace.Hiptrace;

/** Earns both of the JVM's warnings, after the agent has done all that it does. */
public final class UsesUnsafe {
  private UsesUnsafe() {}

  public static void main(String[] arguments) throws Exception {
    Hiptrace.mark("start");
    Hiptrace.flush();
    System.err.println("the application's turn");
    Hip.call("hipSetDevice", 0);
    java.lang.reflect.Field instance =
        Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
    instance.setAccessible(true);
    instance.getType().getMethod("allocateMemory", long.class).invoke(instance.get(null), 8L);
  }
}
