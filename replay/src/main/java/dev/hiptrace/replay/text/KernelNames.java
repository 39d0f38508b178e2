package dev.hiptrace.replay.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.jna.Function;
import com.sun.jna.Native;
import com.sun.jna.Pointer;
import dev.hiptrace.replay.machine.SharedLibraries;
import dev.hiptrace.trace.GpuOp;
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
    static final @Nullable Function DEMANGLE =
        SharedLibraries.open("libstdc++.so.6")
            .flatMap(library -> SharedLibraries.function(library, "__cxa_demangle"))
            .orElse(null);
  }

  private KernelNames() {}

  public static boolean canDemangle() {
    return Library.DEMANGLE != null;
  }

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
    // AMD's runtime may name a kernel by its descriptor.
    byte[] mangled = Native.toByteArray(symbol.replaceFirst("\\.kd$", ""), UTF_8);
    Pointer name =
        Library.DEMANGLE.invokePointer(new @Nullable Object[] {mangled, null, null, new int[1]});
    if (name == null) {
      return symbol;
    }
    String demangled = name.getString(0, UTF_8.name());
    Native.free(Pointer.nativeValue(name));
    return demangled;
  }
}
