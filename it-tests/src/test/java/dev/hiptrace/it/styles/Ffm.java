package dev.hiptrace.it.styles;

import dev.hiptrace.it.programs.Hip;
import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/** The shapes that FFM bindings take. */
final class Ffm {
  private static final Linker LINKER = Linker.nativeLinker();
  private static final MemorySegment FUNCTION = Hip.find("hipModuleLaunchKernel");
  private static final long KERNEL = Hip.kernel("EmptyKernel");

  private Ffm() {}

  /** As jextract writes it: a holder class for each function. */
  static final class Generated implements Launcher {
    private static final class Holder {
      static final MethodHandle HANDLE = LINKER.downcallHandle(FUNCTION, Hip.LAUNCH_SHAPE);
    }

    @Override
    public int launch() throws Throwable {
      return (int) Holder.HANDLE.invokeExact(KERNEL, 1, 1, 1, 1, 1, 1, 0, 0L, 0L, 0L);
    }
  }

  static final class Unbound implements Launcher {
    private final MethodHandle handle = LINKER.downcallHandle(Hip.LAUNCH_SHAPE);

    @Override
    public int launch() throws Throwable {
      return (int) handle.invoke(FUNCTION, KERNEL, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0);
    }
  }

  static final class GenericHelper implements Launcher {
    private final MethodHandle handle = LINKER.downcallHandle(FUNCTION, Hip.LAUNCH_SHAPE);

    @Override
    public int launch() throws Throwable {
      return call(handle, KERNEL, 1, 1, 1, 1, 1, 1, 0, 0L, 0L, 0L);
    }

    private static int call(MethodHandle function, Object... arguments) throws Throwable {
      return (Integer) function.invokeWithArguments(arguments);
    }
  }

  static final class Critical implements Launcher {
    private final MethodHandle handle =
        LINKER.downcallHandle(FUNCTION, Hip.LAUNCH_SHAPE, Linker.Option.critical(true));

    Critical() {
      // A process's first launch compiles code, which no critical downcall may wait for.
      Hip.call("hipStreamSynchronize", 0);
    }

    @Override
    public int launch() throws Throwable {
      return (int) handle.invokeExact(KERNEL, 1, 1, 1, 1, 1, 1, 0, 0L, 0L, 0L);
    }
  }

  static final class CapturingErrno implements Launcher {
    private final MemorySegment state = Arena.global().allocate(Linker.Option.captureStateLayout());
    private final MethodHandle handle =
        LINKER.downcallHandle(FUNCTION, Hip.LAUNCH_SHAPE, Linker.Option.captureCallState("errno"));

    @Override
    public int launch() throws Throwable {
      return (int) handle.invokeExact(state, KERNEL, 1, 1, 1, 1, 1, 1, 0, 0L, 0L, 0L);
    }
  }
}
