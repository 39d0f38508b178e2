package dev.hiptrace.it.programs;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.io.ObjectStreamClass;
import java.io.Serializable;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Prints all that an application could notice of an agent. */
public final class Introspection {
  static final class Launcher implements Serializable {
    final long kernel;

    Launcher() {
      kernel = Hip.kernel("EmptyKernel");
    }

    synchronized void launchAndFail(String missing) {
      Hip.launch(kernel, 0);
      Hip.launch(kernel, 0);
      System.out.println(missing.length());
    }
  }

  private Introspection() {}

  public static void main(String[] arguments) throws Throwable {
    Launcher launcher = new Launcher();
    printFailure(() -> launcher.launchAndFail(null));
    printFailure(() -> Hip.launch(0, 0));
    printFailure(() -> Hip.call("hipSetDevice", 99));
    for (Class<?> type : List.of(Introspection.class, Launcher.class, Hip.class)) {
      Stream.of(type.getDeclaredMethods(), type.getDeclaredFields(), type.getDeclaredConstructors())
          .flatMap(Stream::of)
          .map(Object::toString)
          .sorted()
          .forEach(System.out::println);
    }
    System.out.println(ObjectStreamClass.lookup(Launcher.class).getSerialVersionUID());
    printLastErrors(launcher.kernel);
    printHandles();

    // Long enough for Chronicle to start and for classes to be retransformed.
    Thread.sleep(2500);
    printFailure(() -> launcher.launchAndFail(null));
    new TreeMap<>(System.getProperties())
        .forEach((name, value) -> System.out.println(name + "=" + value));
    System.out.println(
        "java.lang open: "
            + Object.class.getModule().isOpen("java.lang", Introspection.class.getModule()));
    System.out.println(ClassLoader.getSystemResource("net/bytebuddy/jar/asm/Type.class"));
    System.exit(3);
  }

  private static void printFailure(Runnable action) {
    try {
      action.run();
    } catch (RuntimeException e) {
      e.printStackTrace(System.out);
    }
  }

  private static void printLastErrors(long kernel) {
    Hip.status("hipSetDevice", 99);
    System.out.println(
        Hip.status("hipPeekAtLastError")
            + " "
            + Hip.status("hipGetLastError")
            + " "
            + Hip.status("hipGetLastError"));
    // These change no last error of their own.
    long stream = Hip.nonBlockingStream();
    Hip.call("hipStreamBeginCapture", stream, 0);
    Hip.status("hipSetDevice", 99);
    Hip.launch(kernel, stream);
    System.out.println(Hip.status("hipGetLastError"));
  }

  private static void printHandles() throws Throwable {
    Linker linker = Linker.nativeLinker();
    FunctionDescriptor shape = FunctionDescriptor.of(JAVA_INT, ADDRESS);
    MethodHandle capturing =
        linker.downcallHandle(
            Hip.find("hipGetDevice"), shape, Linker.Option.captureCallState("errno"));
    MethodHandle locateErrno =
        linker.downcallHandle(
            linker.defaultLookup().find("__errno_location").orElseThrow(),
            FunctionDescriptor.of(ADDRESS));
    MemorySegment errno = ((MemorySegment) locateErrno.invokeExact()).reinterpret(4);
    MemorySegment state = Arena.global().allocate(Linker.Option.captureStateLayout());
    MemorySegment device = Arena.global().allocate(JAVA_INT);
    for (int round = 0; round < 3; round++) {
      errno.set(JAVA_INT, 0, 1234);
      Hip.check((int) capturing.invokeExact(state, device));
    }
    System.out.println(capturing + " errno " + state.get(JAVA_INT, 0));
    try {
      Hip.check((int) linker.downcallHandle(shape).invokeExact(MemorySegment.NULL, device));
    } catch (IllegalArgumentException e) {
      e.printStackTrace(System.out);
    }
  }
}
