package dev.hiptrace.it.hip;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.hiptrace.it.programs.Hip;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;

/** Calls HIP from native code, whose results Java cannot hand to the agent. */
final class Relay {
  private static final int ARGUMENTS = 11;
  private static final MethodHandle RELAY =
      Linker.nativeLinker()
          .downcallHandle(
              SymbolLookup.libraryLookup(System.getProperty("relay.library"), Arena.global())
                  .find("relay")
                  .orElseThrow(),
              FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS));

  private Relay() {}

  static int status(String function, long... arguments) {
    try (Arena arena = Arena.ofConfined()) {
      return (int)
          RELAY.invokeExact(
              Hip.find(function),
              arena.allocateFrom(JAVA_LONG, Arrays.copyOf(arguments, ARGUMENTS)));
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }
}
