package dev.hiptrace.it.hip;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.hiptrace.it.programs.Hip;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.SymbolLookup;

/**
 * Loads the system's HIP, and asks it for its devices if its argument is true. It then fills memory
 * through the copy that {@code hip.library} names, and exits without a sync.
 */
public final class TwoCopies {
  static final int FILLS = 10;

  private TwoCopies() {}

  public static void main(String[] arguments) throws Throwable {
    SymbolLookup system = SymbolLookup.libraryLookup("libamdhip64.so", Arena.global());
    var count =
        Linker.nativeLinker()
            .downcallHandle(
                system.find("hipGetDeviceCount").orElseThrow(),
                FunctionDescriptor.of(JAVA_INT, ADDRESS));
    if (Boolean.parseBoolean(arguments[0])) {
      Hip.check((int) count.invokeExact(Arena.global().allocate(JAVA_LONG)));
    }
    long memory = Hip.create("hipMalloc", 4096);
    long stream = Hip.nonBlockingStream();
    for (int i = 0; i < FILLS; i++) {
      Hip.call("hipMemsetAsync", memory, 0, 4096, i % 2 == 0 ? stream : 0);
    }
  }
}
