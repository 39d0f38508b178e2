package dev.hiptrace.it.cuda;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;
import java.util.Arrays;

/** A library whose functions take integers and pointers, and return an int. */
record Native(SymbolLookup symbols) {
  /** Opens the library that an environment variable names. */
  static Native named(String variable) {
    return new Native(SymbolLookup.libraryLookup(Path.of(System.getenv(variable)), Arena.global()));
  }

  static long text(String text) {
    return Arena.global().allocateFrom(text).address();
  }

  MethodHandle function(String name, int parameters, Linker.Option... options) {
    MemoryLayout[] layouts = new MemoryLayout[parameters];
    Arrays.fill(layouts, JAVA_LONG);
    return Linker.nativeLinker()
        .downcallHandle(
            symbols.find(name).orElseThrow(), FunctionDescriptor.of(JAVA_INT, layouts), options);
  }

  int call(String name, long... arguments) {
    return invoke(function(name, arguments.length), arguments);
  }

  static int invoke(MethodHandle function, long... arguments) {
    try {
      return (int) function.invokeWithArguments(Arrays.stream(arguments).boxed().toList());
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }

  static void require(int status) {
    if (status != 0) {
      throw new IllegalStateException("status " + status);
    }
  }
}
