package dev.hiptrace.tools;

import dev.hiptrace.gpu.Dim;
import dev.hiptrace.gpu.Gpu;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code hiptrace latency}. */
@Command(
    name = "latency",
    description = "Times an empty kernel on the first GPU, by the CPU clock and by events.")
public final class LatencyCommand extends DeviceTool {
  private static final String SOURCE = "extern \"C\" __global__ void EmptyKernel() {}";
  private static final int WARM_UPS = 3;
  private static final int MAX_ITERATIONS = 1_000_000;
  private static final int MAX_BLOCK = 1024;
  private static final long MAX_THREADS = 0xffff_ffffL;

  @Parameters(
      index = "0",
      arity = "0..1",
      paramLabel = "ITERATIONS",
      description = "Timed launches; 10 by default.")
  String iterations = "10";

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "GRID",
      description = "Blocks in a launch; 1 by default.")
  String grid = "1";

  @Parameters(
      index = "2",
      arity = "0..1",
      paramLabel = "BLOCK",
      description = "Threads in a block; 1 by default.")
  String block = "1";

  public LatencyCommand() {}

  @Override
  Report run() {
    int count = Arguments.number("iterations", iterations, 1, MAX_ITERATIONS);
    int threads = Arguments.number("block", block, 1, MAX_BLOCK);
    int blocks =
        Arguments.number("grid", grid, 1, (int) Math.min(Integer.MAX_VALUE, MAX_THREADS / threads));
    Gpu gpu = Gpu.open();
    List<Latency.Launch> launches = measure(gpu, count, new Dim(blocks, 1), new Dim(threads, 1));
    return new Latency(
        gpu.runtime(),
        gpu.simulated(),
        Device.list(gpu).get(1),
        blocks,
        threads,
        launches,
        Statistics.of(launches.stream().mapToDouble(Latency.Launch::cpuMicros).toArray()),
        Statistics.of(launches.stream().mapToDouble(Latency.Launch::eventMicros).toArray()));
  }

  private static List<Latency.Launch> measure(Gpu gpu, int count, Dim grid, Dim block) {
    gpu.select(0);
    MemorySegment kernel = gpu.kernel(gpu.loadModule(0, SOURCE), "EmptyKernel");
    MemorySegment start = gpu.createEvent();
    MemorySegment stop = gpu.createEvent();
    List<Latency.Launch> launches = new ArrayList<>();
    Runnable timedLaunch =
        () -> {
          long beginNs = System.nanoTime();
          gpu.recordEvent(start, Gpu.DEFAULT_STREAM);
          gpu.launch(kernel, grid, block, Gpu.DEFAULT_STREAM);
          gpu.recordEvent(stop, Gpu.DEFAULT_STREAM);
          gpu.awaitEvent(stop);
          long elapsedNs = System.nanoTime() - beginNs;
          launches.add(new Latency.Launch(elapsedNs / 1e3, gpu.elapsedMicros(start, stop)));
        };
    gpu.rehearse(timedLaunch);
    launches.clear();
    for (int i = 0; i < WARM_UPS + count; i++) {
      timedLaunch.run();
    }
    gpu.destroyEvent(start);
    gpu.destroyEvent(stop);
    return launches.subList(WARM_UPS, launches.size());
  }
}
