package dev.hiptrace.it.hip;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.hiptrace.it.programs.Hip;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Launches of a known shape. The arguments name the methods to run. */
public final class Shapes {
  static final int THREADS = 256;
  static final int DYNAMIC_BYTES = 20_000;

  private static final int SHARED_BYTES_ATTRIBUTE = 1;
  private static final int REGISTERS_ATTRIBUTE = 4;
  private static final int STREAM_CAPTURE_MODE_GLOBAL = 0;

  private Shapes() {}

  public static void main(String[] arguments) throws ReflectiveOperationException {
    for (String method : arguments) {
      Shapes.class.getDeclaredMethod(method).invoke(null);
    }
    Hip.call("hipDeviceSynchronize");
  }

  /** Prints what HIP says of the kernel: registers, static shared memory and blocks on a unit. */
  static void needs() {
    long kernel = Hip.kernel("sharingKernel");
    // The first may finish before its call has returned, and is then not described.
    for (int i = 0; i < 2; i++) {
      launch(kernel, 3, DYNAMIC_BYTES, 0);
    }
    System.out.printf(
        "%d %d %d%n",
        (int) Hip.create("hipFuncGetAttribute", REGISTERS_ATTRIBUTE, kernel),
        (int) Hip.create("hipFuncGetAttribute", SHARED_BYTES_ATTRIBUTE, kernel),
        (int)
            Hip.create(
                "hipModuleOccupancyMaxActiveBlocksPerMultiprocessor",
                kernel,
                THREADS,
                DYNAMIC_BYTES));
  }

  static void oneBlock() {
    work(1);
  }

  static void manyBlocks() {
    work(1000);
  }

  private static void work(int blocks) {
    long kernel = Hip.kernel("sleepMicroseconds");
    for (int i = 0; i < 5; i++) {
      launch(kernel, blocks, 0, Hip.parameter(20_000));
    }
  }

  /** Prints a stream's state after a launch and after a graph's, with a capture between them. */
  static void waits() {
    long kernel = Hip.kernel("sleepMicroseconds");
    long stream = Hip.nonBlockingStream();
    Hip.launch(kernel, stream, Hip.parameter(100_000));
    System.out.println(Hip.status("hipStreamQuery", stream));
    Hip.call("hipStreamBeginCapture", stream, STREAM_CAPTURE_MODE_GLOBAL);
    Hip.launch(kernel, stream, Hip.parameter(100_000));
    MemorySegment graph = Arena.global().allocate(JAVA_LONG);
    Hip.call("hipStreamEndCapture", stream, graph.address());
    long runnable = Hip.create("hipGraphInstantiate", graph.get(JAVA_LONG, 0), 0, 0, 0);
    Hip.call("hipGraphLaunch", runnable, stream);
    System.out.println(Hip.status("hipStreamQuery", stream));
  }

  private static void launch(long kernel, int blocks, int sharedBytes, long parameters) {
    Hip.call(
        "hipModuleLaunchKernel",
        kernel,
        blocks,
        1,
        1,
        THREADS,
        1,
        1,
        sharedBytes,
        0,
        parameters,
        0);
  }
}
