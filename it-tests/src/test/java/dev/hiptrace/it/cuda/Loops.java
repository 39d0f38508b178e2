package dev.hiptrace.it.cuda;

import static jcuda.driver.JCudaDriver.cuCtxSetCurrent;
import static jcuda.driver.JCudaDriver.cuCtxSynchronize;
import static jcuda.driver.JCudaDriver.cuEventRecord;
import static jcuda.driver.JCudaDriver.cuEventSynchronize;
import static jcuda.driver.JCudaDriver.cuLaunchKernel;

import dev.hiptrace.it.bench.Resident;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import jcuda.driver.CUevent;
import jcuda.driver.CUfunction;

/**
 * A {@link Contender}'s program for empty launches. For a loop's name and a number it answers with
 * the time of one step in nanoseconds. It also counts its megabytes, launches and queries.
 */
final class Loops {
  private static final int BURST = 30_000;

  /** Few, so that their method is called often enough to be compiled within the warm-up. */
  private static final int TRIPS = 50;

  private static final int WIDTH = 2048;

  private final Device device = new Device();
  private final CUfunction nothing = device.kernel("nothing");
  private final CUevent began = Device.event();
  private final CUevent ended = Device.event();
  private final ExecutorService pool = Executors.newFixedThreadPool(8);
  private long launches;
  private long queries;
  private Blas blas;
  private long matrix;
  private long product;

  private static final class Query {
    static final MethodHandle DEVICE =
        new Native(SymbolLookup.libraryLookup("libcuda.so.1", Arena.global()))
            .function("cuCtxGetDevice", 1);
  }

  public static void main(String[] arguments) throws Exception {
    Setup.startFloor(arguments);
    Loops loops = new Loops();
    Contender.serve(
        (request, argument) ->
            request.equals("count")
                ? loops.count(argument)
                : loops.run(request, Integer.parseInt(argument)));
    loops.pool.shutdown();
  }

  private double count(String what) throws IOException {
    return switch (what) {
      case "megabytes" -> Resident.megabytes();
      case "launches" -> (double) launches;
      case "queries" -> (double) queries;
      default -> throw new IllegalArgumentException(what);
    };
  }

  private double run(String loop, int count) throws Exception {
    if (loop.equals("threads")) {
      return threads(count);
    }
    long beginNs = System.nanoTime();
    long steps = 0;
    // The count is in milliseconds.
    while (System.nanoTime() - beginNs < count * 1_000_000L) {
      steps +=
          switch (loop) {
            case "burst" -> burst();
            case "trip" -> roundTrips();
            case "blas" -> multiply();
            default -> throw new IllegalArgumentException(loop);
          };
    }
    return (double) (System.nanoTime() - beginNs) / steps;
  }

  private int burst() {
    for (int i = 0; i < BURST; i++) {
      launch();
    }
    cuCtxSynchronize();
    return BURST;
  }

  private int roundTrips() {
    for (int i = 0; i < TRIPS; i++) {
      cuEventRecord(began, null);
      launch();
      cuEventRecord(ended, null);
      cuEventSynchronize(ended);
    }
    return TRIPS;
  }

  private void launch() {
    cuLaunchKernel(nothing, 1, 1, 1, 1, 1, 1, 0, null, null, null);
    launches++;
  }

  private int multiply() {
    if (blas == null) {
      blas = new Blas();
      matrix = Device.address(Device.floats(WIDTH * WIDTH));
      product = Device.address(Device.floats(WIDTH * WIDTH));
    }
    for (int i = 0; i < 100; i++) {
      blas.multiply(WIDTH, matrix, matrix, product);
    }
    cuCtxSynchronize();
    launches += 100;
    return 100;
  }

  private double threads(int count) throws Exception {
    int calls = 100_000;
    CyclicBarrier start = new CyclicBarrier(count);
    Callable<Long> task =
        () -> {
          cuCtxSetCurrent(device.context);
          // Spends the stack walks that this thread has saved up.
          query(calls);
          start.await();
          return query(calls);
        };
    long totalNs = 0;
    for (Future<Long> thread : pool.invokeAll(Collections.nCopies(count, task))) {
      totalNs += thread.get();
    }
    queries += 2L * count * calls;
    return (double) totalNs / count / calls;
  }

  private static long query(int calls) {
    try (Arena arena = Arena.ofConfined()) {
      long result = arena.allocate(256).address() + 128;
      long beginNs = System.nanoTime();
      for (int i = 0; i < calls; i++) {
        Native.require((int) Query.DEVICE.invokeExact(result));
      }
      return System.nanoTime() - beginNs;
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }
}
