package dev.hiptrace.it.programs;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.nio.file.Files;
import java.nio.file.Path;

/** Uses native code, but no GPU. */
public final class NoGpu {
  private NoGpu() {}

  public static void main(String[] arguments) throws Throwable {
    Linker linker = Linker.nativeLinker();
    MethodHandle abs =
        linker.downcallHandle(
            linker.defaultLookup().find("abs").orElseThrow(),
            FunctionDescriptor.of(JAVA_INT, JAVA_INT));
    System.out.println((int) abs.invokeExact(-3));
    System.out.println(
        "HIP loaded: " + Files.readString(Path.of("/proc/self/maps")).contains("libamdhip64"));
  }
}
