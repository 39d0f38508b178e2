package dev.hiptrace.examples;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import dev.hiptrace.gpu.Dim;
import dev.hiptrace.gpu.Gpu;
import dev.hiptrace.gpu.GpuException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** The host's side of a transpose: the input, room for the result, and the kernel. */
final class Matrices {
  static final int WIDTH = 1024;
  static final long BYTES = (long) WIDTH * WIDTH * Float.BYTES;
  static final Dim BLOCK = new Dim(4, 4);
  static final Dim GRID = new Dim(WIDTH / BLOCK.x(), WIDTH / BLOCK.y());

  private static final String SOURCE =
      """
      extern "C" __global__ void matrixTranspose(float* out, const float* in, int width) {
        int x = blockDim.x * blockIdx.x + threadIdx.x;
        int y = blockDim.y * blockIdx.y + threadIdx.y;
        out[y * width + x] = in[x * width + y];
      }
      """;

  final MemorySegment input = Arena.ofAuto().allocate(JAVA_FLOAT, WIDTH * WIDTH);
  final MemorySegment output = Arena.ofAuto().allocate(JAVA_FLOAT, WIDTH * WIDTH);
  private final MemorySegment expected = Arena.ofAuto().allocate(JAVA_FLOAT, WIDTH * WIDTH);

  Matrices() {
    for (int i = 0; i < WIDTH * WIDTH; i++) {
      input.setAtIndex(JAVA_FLOAT, i, (float) i);
      expected.setAtIndex(JAVA_FLOAT, i % WIDTH * WIDTH + i / WIDTH, (float) i);
    }
  }

  /** Selects a device and loads the kernel on it. */
  static MemorySegment loadKernel(Gpu gpu, int device) {
    gpu.select(device);
    return gpu.kernel(gpu.loadModule(device, SOURCE), "matrixTranspose");
  }

  /** Loads the kernel on every device. */
  static MemorySegment[] loadKernels(Gpu gpu) {
    MemorySegment[] kernels = new MemorySegment[gpu.deviceCount()];
    for (int device = 0; device < kernels.length; device++) {
      kernels[device] = loadKernel(gpu, device);
    }
    return kernels;
  }

  /** Compares the output with the CPU's transpose, and clears it for the next round. */
  void check() {
    long offset = output.mismatch(expected);
    if (offset >= 0) {
      throw new GpuException("FAILED: the transpose is wrong at element " + offset / Float.BYTES);
    }
    output.fill((byte) 0);
  }
}
