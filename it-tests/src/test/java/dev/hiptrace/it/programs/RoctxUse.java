package dev.hiptrace.it.programs;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;

/** Calls the roctx library that its argument names, and prints the levels that it returns. */
public final class RoctxUse {
  private static final SymbolLookup LIBRARY =
      SymbolLookup.libraryLookup(System.getProperty("roctx.library"), Arena.global());
  private static final long KERNEL = Hip.kernel("EmptyKernel");

  private RoctxUse() {}

  public static void main(String[] arguments) throws Throwable {
    if (arguments.length > 0) {
      pauseOneThread();
      return;
    }
    System.out.println((int) call("roctxRangePushA", text("outer")));
    work();
    System.out.println((int) call("roctxRangePop", 0));
    System.out.println((int) call("roctxRangePop", 0));
    System.out.println((int) call("roctxRangePop", 0));
    long id = call("roctxRangeStartA", text("started"));
    Thread stopper = new Thread(() -> call("roctxRangeStop", id));
    stopper.start();
    stopper.join();
    call("roctxMarkA", 0);
  }

  /** Leaves its range open, across the end of the method's own. */
  private static void work() {
    Hip.launch(KERNEL, 0);
    System.out.println((int) call("roctxRangePushA", text("crossing")));
    call("roctxMarkA", text("mark"));
    Hip.launch(KERNEL, 0);
  }

  private static void pauseOneThread() throws InterruptedException {
    MemorySegment self = Arena.global().allocate(JAVA_LONG);
    call("roctxGetThreadId", self.address());
    call("roctxProfilerPause", self.get(JAVA_LONG, 0));
    launchHereAndOn("traced");
    call("roctxProfilerPause", 0);
    call("roctxProfilerResume", self.get(JAVA_LONG, 0));
    launchHereAndOn("untraced");
  }

  private static void launchHereAndOn(String name) throws InterruptedException {
    Hip.launch(KERNEL, 0);
    Thread.ofPlatform().name(name).start(() -> Hip.launch(KERNEL, 0)).join();
  }

  private static long text(String text) {
    return Arena.global().allocateFrom(text).address();
  }

  private static long call(String function, long argument) {
    FunctionDescriptor shape = FunctionDescriptor.of(JAVA_LONG, JAVA_LONG);
    MemorySegment symbol = LIBRARY.find(function).orElseThrow();
    try {
      // Both kinds of handle.
      MethodHandle handle =
          function.contains("Push")
              ? Linker.nativeLinker().downcallHandle(shape).bindTo(symbol)
              : Linker.nativeLinker().downcallHandle(symbol, shape);
      return (long) handle.invokeExact(argument);
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }
}
