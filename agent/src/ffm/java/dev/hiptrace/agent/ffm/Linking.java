package dev.hiptrace.agent.ffm;

import dev.hiptrace.agent.jdk.Jdk;
import dev.hiptrace.hooks.HiptraceNativeAccess;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The agent's own use of the linker. */
final class Linking {
  static final HiptraceNativeAccess ACCESS = access();

  private static final ThreadLocal<@Nullable Boolean> UNDER_WAY = new ThreadLocal<>();

  private Linking() {}

  private static HiptraceNativeAccess access() {
    try {
      return Jdk.create("java.lang.HiptraceJavaBase", HiptraceNativeAccess.class);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("the hooks are not defined", e);
    }
  }

  /** Makes a handle that takes the function's address first. */
  static MethodHandle link(FunctionDescriptor descriptor, Linker.Option... options) {
    UNDER_WAY.set(true);
    try {
      return ACCESS.link(descriptor, options);
    } finally {
      UNDER_WAY.remove();
    }
  }

  static boolean isUnderWay() {
    return UNDER_WAY.get() != null;
  }

  /**
   * The option for a downcall in which the thread stays in Java's state. JDK 21 calls it trivial.
   */
  static Linker.Option critical() {
    if (Jdk.release() >= Jdk.FIRST_WITH_FFM) {
      return Linker.Option.critical(false);
    }
    try {
      return (Linker.Option) Linker.Option.class.getMethod("isTrivial").invoke(null);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("isTrivial", e);
    }
  }

  static boolean isCritical(List<Linker.Option> options) {
    return options.contains(critical())
        || (Jdk.release() >= Jdk.FIRST_WITH_FFM && options.contains(Linker.Option.critical(true)));
  }
}
