package dev.hiptrace.it.programs;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;

/** Calls the functions of {@code vendor.c}, which the property {@code vendor.library} locates. */
public final class Vendor {
  private static final SymbolLookup LIBRARY =
      SymbolLookup.libraryLookup(System.getProperty("vendor.library"), Arena.global());

  private Vendor() {}

  /** Calls each function that it is given, and prints their results. */
  public static void main(String[] functions) {
    for (String function : functions) {
      System.out.println(call(function));
    }
  }

  public static MethodHandle link(String function, Linker.Option... options) {
    return Linker.nativeLinker()
        .downcallHandle(
            LIBRARY.find("vendor_" + function).orElseThrow(),
            FunctionDescriptor.of(JAVA_INT),
            options);
  }

  public static int call(String function) {
    try {
      return (int) link(function).invokeExact();
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }
}
