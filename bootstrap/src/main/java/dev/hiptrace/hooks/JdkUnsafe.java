package dev.hiptrace.hooks;

import java.lang.reflect.Field;
import org.jspecify.annotations.Nullable;

/**
 * Stands for {@code jdk.internal.misc.Unsafe}, or JDK 8's {@code sun.misc.Unsafe}, which the
 * compiler hides. The agent's jar names that class in place of this one.
 */
final class JdkUnsafe {
  private JdkUnsafe() {}

  static native JdkUnsafe getUnsafe();

  native long objectFieldOffset(Field field);

  native long getLong(@Nullable Object base, long offset);

  native void putLong(@Nullable Object base, long offset, long value);

  native void putChar(@Nullable Object base, long offset, char value);

  native void storeFence();
}
