package dev.hiptrace.junit;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.gpu.Dim;
import dev.hiptrace.gpu.Gpu;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.function.Executable;

/** A GPU with kernels to launch. */
final class Bench {
  static final Gpu GPU = Gpu.open();

  private static final Dim ONE = new Dim(1, 1);
  private static final MemorySegment MODULE =
      GPU.loadModule(
          0,
          """
          extern "C" __global__ void EmptyKernel() {}
          extern "C" __global__ void sleepMicroseconds(int duration) {}
          """);
  private static final MemorySegment EMPTY = GPU.kernel(MODULE, "EmptyKernel");
  private static final MemorySegment SLEEP = GPU.kernel(MODULE, "sleepMicroseconds");

  private Bench() {}

  static void launch(int times) {
    for (int i = 0; i < times; i++) {
      GPU.launch(EMPTY, ONE, ONE, Gpu.DEFAULT_STREAM);
    }
  }

  static void occupy(MemorySegment stream, int millis) {
    GPU.launch(SLEEP, ONE, ONE, stream, millis * 1000);
  }

  /** Captures what is queued on a stream as a graph of HIP's, and returns its launch. */
  static Executable graph(MemorySegment stream, Runnable queue) throws Throwable {
    MemorySegment out = Arena.ofAuto().allocate(JAVA_LONG);
    hip("hipStreamBeginCapture", stream.address(), 0);
    queue.run();
    hip("hipStreamEndCapture", stream.address(), out.address());
    hip("hipGraphInstantiateWithFlags", out.address(), out.get(JAVA_LONG, 0), 0);
    return () -> hip("hipGraphLaunch", out.get(JAVA_LONG, 0), stream.address());
  }

  private static void hip(String function, long... arguments) throws Throwable {
    MemoryLayout[] words =
        Collections.nCopies(arguments.length, JAVA_LONG).toArray(new MemoryLayout[0]);
    MemorySegment address =
        SymbolLookup.libraryLookup("libamdhip64.so", Arena.global()).find(function).orElseThrow();
    MethodHandle call =
        Linker.nativeLinker().downcallHandle(address, FunctionDescriptor.of(JAVA_INT, words));
    assertThat((int) call.asSpreader(long[].class, arguments.length).invoke(arguments))
        .as(function)
        .isZero();
  }

  /** The number of the first line of a test's source that ends with a comment. */
  static int lineOf(Class<?> test, String comment) throws IOException {
    List<String> lines =
        Files.readAllLines(Path.of("src/test/java", test.getName().replace('.', '/') + ".java"));
    return 1
        + IntStream.range(0, lines.size())
            .filter(i -> lines.get(i).endsWith("// " + comment))
            .findFirst()
            .orElseThrow();
  }
}
