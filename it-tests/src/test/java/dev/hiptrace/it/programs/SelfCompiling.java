package dev.hiptrace.it.programs;

import java.util.Arrays;

/**
 * Holds its own methods through JVMCI and reads their bytecode, as TornadoVM does for its kernels.
 */
public final class SelfCompiling {
  private SelfCompiling() {}

  public static void main(String[] arguments) throws Exception {
    Object held = resolve("kernel");
    System.out.println(bytecodeOf(held));
    // Long enough for the agent to want scopes even for a class that is running.
    for (long endNs = System.nanoTime() + 1_500_000_000; System.nanoTime() < endNs; ) {
      SelfCompiling.class.getDeclaredMethod("kernel").invoke(null);
    }
    System.out.println(bytecodeOf(held) + " " + held.equals(resolve("kernel")));
  }

  static void kernel() {
    Hip.call("hipSetDevice", 0);
  }

  private static Object resolve(String method) throws ReflectiveOperationException {
    Object runtime = call("runtime.JVMCI", "getRuntime", null);
    Object backend = call("runtime.JVMCIRuntime", "getHostJVMCIBackend", runtime);
    Object access = call("runtime.JVMCIBackend", "getMetaAccess", backend);
    return Class.forName("jdk.vm.ci.meta.MetaAccessProvider")
        .getMethod("lookupJavaMethod", java.lang.reflect.Executable.class)
        .invoke(access, SelfCompiling.class.getDeclaredMethod(method));
  }

  private static String bytecodeOf(Object method) throws ReflectiveOperationException {
    return Arrays.toString((byte[]) call("meta.ResolvedJavaMethod", "getCode", method));
  }

  private static Object call(String type, String method, Object receiver)
      throws ReflectiveOperationException {
    return Class.forName("jdk.vm.ci." + type).getMethod(method).invoke(receiver);
  }
}
