package dev.hiptrace.hooks;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;

/** Defined in {@code java.base}, which has native access. Only the agent can make one. */
final class HiptraceJavaBase implements HiptraceNativeAccess {
  private HiptraceJavaBase() {}

  @Override
  public MemorySegment find(String name) {
    return SymbolLookup.loaderLookup().find(name).orElseThrow();
  }

  @Override
  public MethodHandle link(FunctionDescriptor descriptor, Linker.Option... options) {
    return Linker.nativeLinker().downcallHandle(descriptor, options);
  }

  @Override
  public MemorySegment memory(long address, long sizeBytes) {
    return MemorySegment.ofAddress(address).reinterpret(sizeBytes);
  }
}
