package dev.hiptrace.it.bench;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.hiptrace.it.programs.Hip;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;

/**
 * Calls {@code hipGetDevice} from a Java method. Prints the nanoseconds for a call, and how many it
 * made.
 */
final class CallLoop {
  static final int BATCH = 100_000;
  private static final long RUN_NS = 4_000_000_000L;

  private static final MethodHandle GET_DEVICE =
      link(Hip.find("hipGetDevice"), FunctionDescriptor.of(JAVA_INT, ADDRESS));
  private static final MemorySegment DEVICE = Arena.global().allocate(JAVA_LONG);

  private CallLoop() {}

  /** What a Java program has to do for roctracer to tell one caller from another. */
  private static final class Ids {
    static final SymbolLookup LIBRARY =
        SymbolLookup.libraryLookup(System.getenv("ROCTRACER_LIB"), Arena.global());
    static final MethodHandle PUSH =
        link(
            LIBRARY.find("roctracer_activity_push_external_correlation_id").get(),
            FunctionDescriptor.of(JAVA_INT, JAVA_LONG));
    static final MethodHandle POP =
        link(
            LIBRARY.find("roctracer_activity_pop_external_correlation_id").get(),
            FunctionDescriptor.of(JAVA_INT, JAVA_LONG));
  }

  /** Takes a peer's name, or nothing. */
  public static void main(String[] arguments) throws Throwable {
    Peer peer = Peer.start(arguments.length > 0 ? arguments[0] : "");
    // The fastest batch: it is compiled, and no neighbour on the host slowed it down.
    long fastestNs = Long.MAX_VALUE;
    long calls = 0;
    for (long endNs = System.nanoTime() + RUN_NS; System.nanoTime() < endNs; calls += BATCH) {
      long beginNs = System.nanoTime();
      batch(peer.name().equals("ids"));
      fastestNs = Math.min(fastestNs, System.nanoTime() - beginNs);
    }
    peer.expect(calls, 0);
    System.out.println((double) fastestNs / BATCH + " " + calls);
  }

  static void batch(boolean pushesIds) throws Throwable {
    for (int i = 0; i < BATCH; i++) {
      Hip.check(pushesIds ? withId(i) : currentDevice());
    }
  }

  static int currentDevice() throws Throwable {
    return (int) GET_DEVICE.invokeExact(DEVICE);
  }

  private static int withId(long id) throws Throwable {
    return (int) Ids.PUSH.invokeExact(id) | currentDevice() | (int) Ids.POP.invokeExact(0L);
  }

  static MethodHandle link(MemorySegment function, FunctionDescriptor shape) {
    return Linker.nativeLinker().downcallHandle(function, shape);
  }
}
