package dev.hiptrace.examples;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import dev.hiptrace.gpu.Dim;
import dev.hiptrace.gpu.Gpu;
import dev.hiptrace.gpu.GpuException;
import dev.hiptrace.gpu.Roctx;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntUnaryOperator;

/** Three kernels on three streams, with the profiler off for the warm-up and on for the rest. */
public final class Streams {
  private static final String SOURCE =
      """
      #define EACH(name, value)                                     \\
        extern "C" __global__ void name(float* data, int count) {   \\
          int i = blockDim.x * blockIdx.x + threadIdx.x;            \\
          if (i < count) data[i] = value;                           \\
        }
      EACH(incrementEach, data[i] + 1)
      EACH(doubleEach, data[i] * 2)
      EACH(squareEach, data[i] * data[i])
      """;
  private static final int COUNT = 1 << 16;
  private static final Dim BLOCK = new Dim(256, 1);
  private static final Dim GRID = new Dim(COUNT / BLOCK.x(), 1);

  /** One kernel with its own stream and buffer, and what three launches make of a value. */
  private record Lane(
      String name,
      MemorySegment kernel,
      MemorySegment stream,
      MemorySegment buffer,
      IntUnaryOperator expected) {}

  private final Gpu gpu;
  private final Optional<Roctx> roctx;
  private final MemorySegment host = Arena.ofAuto().allocate(JAVA_FLOAT, COUNT);
  private final List<Lane> lanes = new ArrayList<>();

  private Streams(Gpu gpu) {
    this.gpu = gpu;
    this.roctx = Roctx.find(gpu);
  }

  public static void main(String[] arguments) {
    if (arguments.length > 0) {
      Example.exit(2, "Streams takes no arguments");
    }
    Example.run(gpu -> new Streams(gpu).run());
  }

  private void run() {
    setUp();
    launchAll();
    gpu.synchronize();
    setProfiling(true);
    launchAll();
    launchAll();
    gpu.synchronize();
    setProfiling(false);
    lanes.forEach(this::checkAndFree);
    System.out.println("PASSED: 9 launches on 3 streams");
  }

  private void setUp() {
    for (int i = 0; i < COUNT; i++) {
      host.setAtIndex(JAVA_FLOAT, i, (float) initial(i));
    }
    gpu.select(0);
    MemorySegment module = gpu.loadModule(0, SOURCE);
    addLane(module, "incrementEach", x -> x + 3);
    addLane(module, "doubleEach", x -> x * 8);
    addLane(module, "squareEach", x -> (int) Math.pow(x, 8));
    // A copy from pageable memory may return early, and these streams would not wait for it.
    gpu.synchronize();
  }

  /** Small enough for its eighth power to be exact in a float. */
  private static int initial(int index) {
    return index % 7;
  }

  private void addLane(MemorySegment module, String name, IntUnaryOperator expected) {
    MemorySegment buffer = gpu.allocate(host.byteSize());
    gpu.copyToDevice(buffer, host);
    lanes.add(new Lane(name, gpu.kernel(module, name), gpu.createStream(), buffer, expected));
  }

  private void launchAll() {
    for (Lane lane : lanes) {
      gpu.launch(lane.kernel(), GRID, BLOCK, lane.stream(), lane.buffer(), COUNT);
    }
  }

  private void setProfiling(boolean on) {
    if (roctx.isPresent()) {
      roctx.get().setProfiling(on);
    } else {
      gpu.setProfiling(on);
    }
  }

  private void checkAndFree(Lane lane) {
    gpu.copyToHost(host, lane.buffer());
    for (int i = 0; i < COUNT; i++) {
      if (host.getAtIndex(JAVA_FLOAT, i) != (float) lane.expected().applyAsInt(initial(i))) {
        throw new GpuException("FAILED: " + lane.name() + " is wrong at element " + i);
      }
    }
    gpu.free(lane.buffer());
    gpu.destroyStream(lane.stream());
  }
}
