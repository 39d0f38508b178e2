package dev.hiptrace.examples;

import static dev.hiptrace.examples.Matrices.BLOCK;
import static dev.hiptrace.examples.Matrices.BYTES;
import static dev.hiptrace.examples.Matrices.GRID;
import static dev.hiptrace.examples.Matrices.WIDTH;

import dev.hiptrace.Hiptrace;
import dev.hiptrace.gpu.Gpu;
import java.lang.foreign.MemorySegment;

/** The transpose with ids, ranges and marks added by hand, traced in odd iterations only. */
public final class AnnotatedTranspose {
  private AnnotatedTranspose() {}

  public static void main(String[] arguments) {
    int iterations =
        Example.numbers(arguments, "AnnotatedTranspose [iterations per device]", 101)[0];
    Hiptrace.pause();
    Example.run(gpu -> run(gpu, iterations));
  }

  private static void run(Gpu gpu, int iterations) {
    Matrices matrices = new Matrices();
    MemorySegment[] kernels = Matrices.loadKernels(gpu);
    for (int i = 0; i < iterations; i++) {
      if (i % 2 == 1) {
        Hiptrace.resume();
      } else {
        Hiptrace.pause();
      }
      for (int device = 0; device < kernels.length; device++) {
        iteration(gpu, device, kernels[device], matrices);
      }
    }
    System.out.println("PASSED: " + (long) iterations * kernels.length + " transposes");
  }

  private static void iteration(Gpu gpu, int device, MemorySegment kernel, Matrices matrices) {
    gpu.select(device);
    MemorySegment in = gpu.allocate(BYTES);
    MemorySegment out = gpu.allocate(BYTES);

    Hiptrace.pushExternalId(31);
    Hiptrace.pushExternalId(32);
    gpu.copyToDevice(in, matrices.input);

    Hiptrace.pushExternalId(33);
    Hiptrace.mark("before launch");
    Hiptrace.push("launch");
    gpu.launch(kernel, GRID, BLOCK, Gpu.DEFAULT_STREAM, out, in, WIDTH);
    Hiptrace.mark("after launch");
    Hiptrace.popExternalId();

    Hiptrace.push("copy out");
    gpu.copyToHost(matrices.output, out);
    Hiptrace.pop();
    Hiptrace.pop();
    Hiptrace.popExternalId();

    matrices.check();
    gpu.free(in);
    gpu.free(out);
    Hiptrace.popExternalId();
    // One pop too many, on purpose: the trace counts it, and nothing else happens.
    Hiptrace.popExternalId();
  }
}
