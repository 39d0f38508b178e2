package dev.hiptrace.hooks;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/**
 * The JDK's restricted methods. Called from the agent's own module they would print the JVM's
 * native-access warning, once, and so hide the application's.
 */
public interface HiptraceNativeAccess {
  /** Finds a symbol of a library that {@code HiptraceLoader} has loaded. */
  MemorySegment find(String name);

  MethodHandle link(FunctionDescriptor descriptor, Linker.Option... options);

  MemorySegment memory(long address, long sizeBytes);
}
