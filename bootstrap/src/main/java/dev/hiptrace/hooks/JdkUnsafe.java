package dev.hiptrace.hooks;

/**
 * Stands for {@code jdk.internal.misc.Unsafe}, or JDK 8's {@code sun.misc.Unsafe}, which the
 * compiler hides. The agent's jar names that class in place of this one.
 */
final class JdkUnsafe {
  private JdkUnsafe() {}

  static native JdkUnsafe getUnsafe();

  native long getLong(long address);

  native void putLong(long address, long value);
}
