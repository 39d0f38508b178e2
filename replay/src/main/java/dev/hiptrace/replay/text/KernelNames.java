package dev.hiptrace.replay.text;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.hiptrace.trace.GpuOp;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns C++ symbols into the names that their authors wrote, with libstdc++'s demangler. */
public final class KernelNames {
  private static final Map<String, String> DEMANGLED = new ConcurrentHashMap<>();
  private static final Pattern INNERMOST_BRACKETS = Pattern.compile("<[^<>()]*>|\\([^<>()]*\\)");

  /** Loaded only when a trace has a mangled name. */
  private static final class Library {
    static final @Nullable MethodHandle DEMANGLE = findDemangler();
    static final MethodHandle FREE =
        Linker.nativeLinker()
            .downcallHandle(
                Linker.nativeLinker().defaultLookup().find("free").orElseThrow(),
                FunctionDescriptor.ofVoid(ADDRESS));

    private static @Nullable MethodHandle findDemangler() {
      try {
        SymbolLookup library = SymbolLookup.libraryLookup("libstdc++.so.6", Arena.global());
        return Linker.nativeLinker()
            .downcallHandle(
                library.find("__cxa_demangle").orElseThrow(),
                FunctionDescriptor.of(ADDRESS, ADDRESS, ADDRESS, ADDRESS, ADDRESS));
      } catch (IllegalArgumentException notInstalled) {
        return null;
      }
    }
  }

  private KernelNames() {}

  /** What an op is called: a kernel by its demangled name, others by their launching function. */
  public static String of(GpuOp op) {
    return op.name().map(KernelNames::demangle).orElseGet(() -> Text.words(op.kind()));
  }

  /** Returns other names as they are, and all names on a machine without libstdc++. */
  public static String demangle(String symbol) {
    return symbol.startsWith("_Z")
        ? DEMANGLED.computeIfAbsent(symbol, KernelNames::callDemangler)
        : symbol;
  }

  /** {@code gemm} for {@code void blas::gemm<float>(float*, int)}. */
  public static String bare(String name) {
    String bare = name;
    for (String before = ""; !before.equals(bare); ) {
      before = bare;
      bare = INNERMOST_BRACKETS.matcher(bare).replaceAll("");
    }
    bare = bare.strip();
    return bare.substring(Math.max(bare.lastIndexOf(' '), bare.lastIndexOf(':')) + 1);
  }

  private static String callDemangler(String symbol) {
    if (Library.DEMANGLE == null) {
      return symbol;
    }
    try (Arena arena = Arena.ofConfined()) {
      // AMD's runtime may name a kernel by its descriptor.
      MemorySegment mangled = arena.allocateFrom(symbol.replaceFirst("\\.kd$", ""));
      MemorySegment none = MemorySegment.NULL;
      MemorySegment name =
          (MemorySegment)
              Library.DEMANGLE.invokeExact(mangled, none, none, arena.allocate(JAVA_INT));
      if (name.equals(none)) {
        return symbol;
      }
      String demangled = name.reinterpret(Integer.MAX_VALUE).getString(0);
      Library.FREE.invokeExact(name);
      return demangled;
    } catch (Throwable e) {
      throw new IllegalStateException("cannot demangle " + symbol, e);
    }
  }
}
