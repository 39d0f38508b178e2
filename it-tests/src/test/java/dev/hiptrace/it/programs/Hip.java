package dev.hiptrace.it.programs;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.LongStream;

/** A hand-written binding for test programs, as applications have. */
public final class Hip {
  public static final int HOST_TO_DEVICE = 1;
  public static final int DEVICE_TO_HOST = 2;
  public static final int DEVICE_TO_DEVICE = 3;
  public static final int DEFAULT_KIND = 4;

  public static final SymbolLookup LIBRARY =
      SymbolLookup.libraryLookup(
          System.getProperty("hip.library", "libamdhip64.so"), Arena.global());

  public static final FunctionDescriptor LAUNCH_SHAPE =
      FunctionDescriptor.of(
          JAVA_INT, JAVA_LONG, JAVA_INT, JAVA_INT, JAVA_INT, JAVA_INT, JAVA_INT, JAVA_INT, JAVA_INT,
          JAVA_LONG, JAVA_LONG, JAVA_LONG);

  private static final MethodHandle LAUNCH =
      Linker.nativeLinker().downcallHandle(find("hipModuleLaunchKernel"), LAUNCH_SHAPE);
  private static final Map<String, MethodHandle> HANDLES = new ConcurrentHashMap<>();

  private Hip() {}

  public static MemorySegment find(String function) {
    return LIBRARY.find(function).orElseThrow();
  }

  /** Calls any function whose parameters are integers and pointers, and returns its status. */
  public static int status(String function, long... arguments) {
    MethodHandle handle = HANDLES.computeIfAbsent(function, name -> link(name, arguments.length));
    try {
      return (int) handle.invokeExact(arguments);
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }

  private static MethodHandle link(String function, int count) {
    MemoryLayout[] words = Collections.nCopies(count, JAVA_LONG).toArray(new MemoryLayout[0]);
    return Linker.nativeLinker()
        .downcallHandle(find(function), FunctionDescriptor.of(JAVA_INT, words))
        .asSpreader(long[].class, count);
  }

  public static void call(String function, long... arguments) {
    check(status(function, arguments));
  }

  /** Calls a function that returns a value through its first parameter. */
  public static long create(String function, long... arguments) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment out = arena.allocate(JAVA_LONG);
      call(
          function,
          LongStream.concat(LongStream.of(out.address()), LongStream.of(arguments)).toArray());
      return out.get(JAVA_LONG, 0);
    }
  }

  /** Loads a kernel of {@code simulator/test/kernels.hip} on the current device. */
  public static long kernel(String name) {
    Arena arena = Arena.global();
    long module =
        create("hipModuleLoad", arena.allocateFrom(System.getenv("TEST_KERNELS")).address());
    return create("hipModuleGetFunction", module, arena.allocateFrom(name).address());
  }

  public static long nonBlockingStream() {
    return create("hipStreamCreateWithFlags", 1);
  }

  public static void launch(long kernel, long stream) {
    launch(kernel, stream, 0);
  }

  /** {@code parameters} points to the kernel's arguments' addresses. */
  public static void launch(long kernel, long stream, long parameters) {
    try {
      check((int) LAUNCH.invokeExact(kernel, 1, 1, 1, 1, 1, 1, 0, stream, parameters, 0L));
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }

  public static void launch(long kernel, int blocks, long stream, long parameters) {
    call("hipModuleLaunchKernel", kernel, blocks, 1, 1, 1, 1, 1, 0, stream, parameters, 0);
  }

  /** The parameters for a kernel that takes one integer. */
  public static long parameter(long value) {
    return Arena.global()
        .allocateFrom(ADDRESS, Arena.global().allocateFrom(JAVA_LONG, value))
        .address();
  }

  public static void check(int status) {
    if (status != 0) {
      throw new IllegalStateException("HIP error " + status);
    }
  }
}
