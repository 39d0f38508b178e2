package dev.hiptrace.examples;

import static dev.hiptrace.examples.Matrices.BLOCK;
import static dev.hiptrace.examples.Matrices.BYTES;
import static dev.hiptrace.examples.Matrices.GRID;
import static dev.hiptrace.examples.Matrices.WIDTH;

import dev.hiptrace.gpu.Gpu;
import java.lang.foreign.MemorySegment;

/** Transposes a matrix again and again, on each device in turn. It knows nothing of any tracer. */
public final class Transpose {
  private final Gpu gpu;
  private final Matrices matrices = new Matrices();

  private Transpose(Gpu gpu) {
    this.gpu = gpu;
  }

  public static void main(String[] arguments) {
    int iterations = Example.numbers(arguments, "Transpose [iterations per device]", 101)[0];
    Example.run(gpu -> new Transpose(gpu).run(iterations));
  }

  private void run(int iterations) {
    MemorySegment[] kernels = Matrices.loadKernels(gpu);
    for (int i = 0; i < iterations; i++) {
      for (int device = 0; device < kernels.length; device++) {
        iteration(device, kernels[device]);
      }
    }
    System.out.println("PASSED: " + (long) iterations * kernels.length + " transposes");
  }

  private void iteration(int device, MemorySegment kernel) {
    gpu.select(device);
    MemorySegment in = gpu.allocate(BYTES);
    MemorySegment out = gpu.allocate(BYTES);
    gpu.copyToDevice(in, matrices.input);
    gpu.launch(kernel, GRID, BLOCK, Gpu.DEFAULT_STREAM, out, in, WIDTH);
    gpu.copyToHost(matrices.output, out);
    matrices.check();
    gpu.free(in);
    gpu.free(out);
  }
}
