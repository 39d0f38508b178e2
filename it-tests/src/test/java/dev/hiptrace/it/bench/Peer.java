package dev.hiptrace.it.bench;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.hiptrace.it.programs.Hip;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.SymbolLookup;

/** One of the tracers of {@code peers.c}, in the program that it traces. No name means none. */
record Peer(String name) {
  static Peer start(String name) throws Throwable {
    if (!name.isEmpty()) {
      // roctracer looks for HIP among the libraries that are loaded.
      Hip.find("hipInit");
      Hip.check((int) call(name, JAVA_INT));
    }
    return new Peer(name);
  }

  void expect(long calls, long kernels) throws Throwable {
    if (name.isEmpty()) {
      return;
    }
    // HIP reports an op on a thread of its own, maybe after a sync has returned.
    for (int ms = 0; ms < 5000 && call("kernels", JAVA_LONG) < kernels; ms++) {
      Thread.sleep(1);
    }
    if (call("calls", JAVA_LONG) < calls || call("kernels", JAVA_LONG) != kernels) {
      throw new AssertionError(
          "%s saw %d of %d calls and %d of %d kernels"
              .formatted(
                  name, call("calls", JAVA_LONG), calls, call("kernels", JAVA_LONG), kernels));
    }
  }

  private static long call(String function, MemoryLayout result) throws Throwable {
    SymbolLookup peers =
        SymbolLookup.libraryLookup(System.getProperty("peers.library"), Arena.global());
    return (long)
        CallLoop.link(peers.find("peer_" + function).orElseThrow(), FunctionDescriptor.of(result))
            .invoke();
  }
}
