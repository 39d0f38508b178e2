import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;

/** Calls HIP through the FFM of JDK 21, which only that JDK's compiler knows. */
public final class PreviewFfm {
  private PreviewFfm() {}

  public static void main(String[] arguments) throws Throwable {
    MemorySegment setDevice =
        SymbolLookup.libraryLookup("libamdhip64.so", Arena.global()).find("hipSetDevice").get();
    FunctionDescriptor shape = FunctionDescriptor.of(JAVA_INT, JAVA_INT);
    Linker linker = Linker.nativeLinker();
    System.out.println(plain(linker.downcallHandle(setDevice, shape)));
    System.out.println(trivial(linker.downcallHandle(setDevice, shape, Linker.Option.isTrivial())));
    System.out.println(unbound(linker.downcallHandle(shape), setDevice));
  }

  private static int plain(MethodHandle handle) throws Throwable {
    return (int) handle.invokeExact(0);
  }

  private static int trivial(MethodHandle handle) throws Throwable {
    return (int) handle.invokeExact(99);
  }

  private static int unbound(MethodHandle handle, MemorySegment function) throws Throwable {
    return (int) handle.invokeExact(function, 1);
  }
}
