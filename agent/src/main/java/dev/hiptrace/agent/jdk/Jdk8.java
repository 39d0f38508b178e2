package dev.hiptrace.agent.jdk;

import java.lang.instrument.Instrumentation;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.security.ProtectionDomain;
import java.util.Set;
import java.util.zip.Checksum;
import org.apache.commons.codec.digest.PureJavaCrc32C;
import org.jspecify.annotations.Nullable;

final class Jdk8 implements Jdk {
  /** There are no modules, so nothing is closed. */
  @Override
  public void openToAgent(Instrumentation jvm, String... packages) {}

  @Override
  public Class<?> defineInJavaLang(byte[] classFile) throws ReflectiveOperationException {
    Class<?> unsafe = Class.forName("sun.misc.Unsafe");
    Method define =
        unsafe.getMethod(
            "defineClass",
            String.class,
            byte[].class,
            int.class,
            int.class,
            ClassLoader.class,
            ProtectionDomain.class);
    return (Class<?>)
        define.invoke(
            field(unsafe, "theUnsafe").get(null), null, classFile, 0, classFile.length, null, null);
  }

  /** No constructor leaves the inheritable values out, so they are hidden while one runs. */
  @Override
  public Thread newThread(ThreadGroup group, String name, Runnable task) {
    try {
      Field inheritable = field(Thread.class, "inheritableThreadLocals");
      Object values = inheritable.get(Thread.currentThread());
      inheritable.set(Thread.currentThread(), null);
      try {
        return new Thread(group, task, name) {
          @Override
          public void interrupt() {}
        };
      } finally {
        inheritable.set(Thread.currentThread(), values);
      }
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("this JDK's threads are not those of JDK 8", e);
    }
  }

  @Override
  public @Nullable String callerOf(Set<String> classNames) {
    StackTraceElement[] stack = new Throwable().getStackTrace();
    for (int depth = 1; depth < stack.length; depth++) {
      String className = stack[depth].getClassName();
      if (!classNames.contains(className)
          && !className.startsWith("sun.reflect.")
          && !className.equals(Method.class.getName())) {
        return className + "." + stack[depth].getMethodName();
      }
    }
    return null;
  }

  @Override
  public Checksum newCrc32c() {
    return new PureJavaCrc32C();
  }

  private static Field field(Class<?> owner, String name) throws NoSuchFieldException {
    Field field = owner.getDeclaredField(name);
    field.setAccessible(true);
    return field;
  }
}
