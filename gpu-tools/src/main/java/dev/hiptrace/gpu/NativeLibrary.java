package dev.hiptrace.gpu;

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
import java.lang.invoke.MethodHandles;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** A shared library whose functions return an int. It stays loaded until the process ends. */
final class NativeLibrary {
  private final SymbolLookup symbols;
  private final Map<String, MethodHandle> linked = new ConcurrentHashMap<>();

  /** Where the handles made by {@link #withoutEffect} lead at present, one address each. */
  private final Map<String, MemorySegment[]> targets = new HashMap<>();

  private boolean muted;

  private NativeLibrary(SymbolLookup symbols) {
    this.symbols = symbols;
  }

  /** Opens the first name that loads, from the loader's search path or else from the folder. */
  static Optional<NativeLibrary> find(Path folder, String... names) {
    return Stream.concat(Stream.of(names), Stream.of(names).map(name -> folder + "/" + name))
        .map(NativeLibrary::open)
        .flatMap(Optional::stream)
        .findFirst();
  }

  static NativeLibrary require(Path folder, String... names) {
    return find(folder, names)
        .orElseThrow(
            () ->
                new GpuException("cannot load " + names[0] + " from LD_LIBRARY_PATH or " + folder));
  }

  private static Optional<NativeLibrary> open(String name) {
    try {
      return Optional.of(new NativeLibrary(SymbolLookup.libraryLookup(name, Arena.global())));
    } catch (IllegalArgumentException absent) {
      return Optional.empty();
    }
  }

  /** Whether this library, or one that it depends on, exports the symbol. */
  boolean has(String symbol) {
    return symbols.find(symbol).isPresent();
  }

  /** Calls a function. Each argument is an int, a long or a segment, as its C parameter is. */
  int call(String function, Object... arguments) {
    MethodHandle handle = linked.get(function);
    if (handle == null) {
      handle = link(function, arguments);
      linked.put(function, handle);
    }
    try {
      return (int) handle.invokeExact(arguments);
    } catch (Throwable e) {
      throw new GpuException("cannot call " + function + ": " + e, e);
    }
  }

  /**
   * Runs code with every function replaced by one that does nothing and returns 0. The JIT compiles
   * each handle separately, so the same handles then go on to the real functions.
   */
  void withoutEffect(Runnable code) {
    linked.keySet().retainAll(targets.keySet());
    targets.values().forEach(target -> target[0] = doNothing());
    muted = true;
    try {
      code.run();
    } finally {
      muted = false;
      targets.forEach((function, target) -> target[0] = address(function));
    }
  }

  /** C lets a function ignore its arguments, and a JVM's rounding mode is always 0. */
  private static MemorySegment doNothing() {
    return Linker.nativeLinker().defaultLookup().find("fegetround").orElseThrow();
  }

  /** Calls a function that turns a status into a C string. */
  String describe(String function, int status) {
    MethodHandle handle =
        Linker.nativeLinker()
            .downcallHandle(address(function), FunctionDescriptor.of(ADDRESS, JAVA_INT));
    try {
      return string((MemorySegment) handle.invokeExact(status));
    } catch (Throwable e) {
      throw new GpuException("cannot call " + function + ": " + e, e);
    }
  }

  static String string(MemorySegment pointer) {
    return pointer.address() == 0 ? "unknown" : pointer.reinterpret(Long.MAX_VALUE).getString(0);
  }

  private MethodHandle link(String function, Object[] arguments) {
    MemoryLayout[] parameters =
        Stream.of(arguments).map(NativeLibrary::layout).toArray(MemoryLayout[]::new);
    FunctionDescriptor shape = FunctionDescriptor.of(JAVA_INT, parameters);
    MethodHandle handle =
        muted
            ? linkToTarget(function, shape)
            : Linker.nativeLinker().downcallHandle(address(function), shape);
    return handle.asSpreader(Object[].class, arguments.length);
  }

  private MethodHandle linkToTarget(String function, FunctionDescriptor shape) {
    MemorySegment[] target = {doNothing()};
    targets.put(function, target);
    MethodHandle element = MethodHandles.arrayElementGetter(MemorySegment[].class);
    return MethodHandles.foldArguments(
        Linker.nativeLinker().downcallHandle(shape),
        MethodHandles.insertArguments(element, 0, target, 0));
  }

  private MemorySegment address(String function) {
    return symbols
        .find(function)
        .orElseThrow(() -> new GpuException("the GPU runtime is too old: it has no " + function));
  }

  private static MemoryLayout layout(Object argument) {
    return switch (argument) {
      case Integer _ -> JAVA_INT;
      case Long _ -> JAVA_LONG;
      case MemorySegment _ -> ADDRESS;
      default -> throw new IllegalArgumentException("not a C argument: " + argument);
    };
  }
}
