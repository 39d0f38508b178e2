package dev.hiptrace.examples;

import static dev.hiptrace.examples.Matrices.BLOCK;
import static dev.hiptrace.examples.Matrices.BYTES;
import static dev.hiptrace.examples.Matrices.GRID;
import static dev.hiptrace.examples.Matrices.WIDTH;

import dev.hiptrace.Hiptrace;
import dev.hiptrace.Range;
import dev.hiptrace.gpu.Gpu;
import java.lang.foreign.MemorySegment;
import java.util.Locale;

/** Ten timed transposes, with the runtime's profiler calls before the iterations that you name. */
public final class ProfilerControl {
  private static final String USAGE = "ProfilerControl [start iteration [stop iteration]]";
  private static final int ITERATIONS = 10;
  private static final int NEVER = -1;

  private final Gpu gpu;
  private final Matrices matrices = new Matrices();
  private final MemorySegment kernel;
  private final MemorySegment in;
  private final MemorySegment out;
  private final MemorySegment began;
  private final MemorySegment ended;

  private ProfilerControl(Gpu gpu) {
    this.gpu = gpu;
    try (Range _ = Hiptrace.range("Setup")) {
      kernel = Matrices.loadKernel(gpu, 0);
      in = gpu.allocate(BYTES);
      out = gpu.allocate(BYTES);
      began = gpu.createEvent();
      ended = gpu.createEvent();
    }
  }

  public static void main(String[] arguments) {
    int[] triggers = Example.numbers(arguments, USAGE, NEVER, NEVER);
    int start = triggers[0];
    int stop = triggers[1];
    if (start >= ITERATIONS || (stop != NEVER && (stop < start || stop > ITERATIONS))) {
      Example.exit(2, "start must be from 0 to 9, and stop from start to 10; usage: " + USAGE);
    }
    Example.run(gpu -> new ProfilerControl(gpu).run(start, stop));
  }

  private void run(int start, int stop) {
    for (int i = 0; i < ITERATIONS; i++) {
      trigger(i, start, stop);
      System.out.printf(Locale.ROOT, "iteration %d: %.3f ms%n", i, iteration() / 1e3);
    }
    trigger(ITERATIONS, start, stop);
    checkAndTearDown();
    System.out.println(
        "PASSED: "
            + ITERATIONS
            + " timed transposes"
            + (gpu.simulated() ? " (simulated GPU)" : ""));
  }

  private void trigger(int iteration, int start, int stop) {
    if (iteration == start) {
      gpu.setProfiling(true);
    }
    if (iteration == stop) {
      gpu.setProfiling(false);
    }
  }

  /** Returns the microseconds between the two events. */
  private double iteration() {
    gpu.recordEvent(began, Gpu.DEFAULT_STREAM);
    gpu.copyToDevice(in, matrices.input);
    gpu.launch(kernel, GRID, BLOCK, Gpu.DEFAULT_STREAM, out, in, WIDTH);
    gpu.copyToHost(matrices.output, out);
    gpu.recordEvent(ended, Gpu.DEFAULT_STREAM);
    gpu.awaitEvent(ended);
    return gpu.elapsedMicros(began, ended);
  }

  private void checkAndTearDown() {
    Hiptrace.push("Check&TearDown", "App");
    matrices.check();
    gpu.destroyEvent(began);
    gpu.destroyEvent(ended);
    gpu.free(in);
    gpu.free(out);
    Hiptrace.pop();
  }
}
