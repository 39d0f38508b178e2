package dev.hiptrace.it.cuda;

import static java.nio.charset.StandardCharsets.UTF_8;
import static jcuda.driver.JCudaDriver.cuCtxSetCurrent;
import static jcuda.driver.JCudaDriver.cuCtxSynchronize;
import static jcuda.driver.JCudaDriver.cuEventElapsedTime;
import static jcuda.driver.JCudaDriver.cuEventRecord;
import static jcuda.driver.JCudaDriver.cuMemAllocHost;
import static jcuda.driver.JCudaDriver.cuMemcpyDtoD;
import static jcuda.driver.JCudaDriver.cuMemcpyDtoH;
import static jcuda.driver.JCudaDriver.cuMemcpyHtoD;
import static jcuda.driver.JCudaDriver.cuMemsetD32;
import static jcuda.driver.JCudaDriver.cuStreamBeginCapture;

import dev.hiptrace.Hiptrace;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.foreign.Linker;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUevent;
import jcuda.driver.CUfunction;
import jcuda.driver.CUstream;
import jcuda.driver.CUstreamCaptureMode;

/** Small programs, each a method that the first argument names. */
final class Cases {
  static final List<Long> SPINS_NS = List.of(120_000L, 500_000L, 5_000_000L);

  private Cases() {}

  public static void main(String[] arguments) throws ReflectiveOperationException {
    Cases.class.getDeclaredMethod(arguments[0]).invoke(null);
  }

  static void one() {
    Device.launch(new Device().kernel("nothing"), 1, null);
    cuCtxSynchronize();
    System.out.println("done");
  }

  static void besideSubscriber() {
    Native other = Native.named("FLOOR");
    String recording = System.getenv("RECORDING");
    Native.require(
        other.call("floor_start", Native.text(System.getenv("CUPTI")), 1, Native.text(recording)));
    CUfunction addOne = new Device().kernel("addOne");
    CUdeviceptr data = Device.floats(1024);
    jcuda.Pointer pinned = new jcuda.Pointer();
    cuMemAllocHost(pinned, 4096);
    cuMemcpyHtoD(data, jcuda.Pointer.to(new byte[1000]), 1000);
    Device.launch(addOne, 8, null, Device.address(data));
    cuMemcpyDtoD(data.withByteOffset(2048), data, 2000);
    cuMemcpyDtoH(pinned, data, 3000);
    System.out.println("the other tool saw " + other.call("floor_kernels"));
  }

  /** Prints milliseconds. The first kernel keeps the GPU busy until all the rest is queued. */
  static void timed() {
    CUfunction spin = new Device().kernel("spin");
    List<CUevent> events = Stream.generate(Device::event).limit(SPINS_NS.size() + 1L).toList();
    Device.launch(spin, 1, null, 200_000_000);
    cuEventRecord(events.getFirst(), null);
    for (int i = 0; i < SPINS_NS.size(); i++) {
      Device.launch(spin, 1, null, SPINS_NS.get(i));
      cuEventRecord(events.get(i + 1), null);
    }
    cuCtxSynchronize();
    for (int i = 0; i < SPINS_NS.size(); i++) {
      float[] milliseconds = new float[1];
      cuEventElapsedTime(milliseconds, events.get(i), events.get(i + 1));
      System.out.println(milliseconds[0]);
    }
  }

  static void blas() {
    Blas blas = new Blas();
    new Device();
    long ones = Device.address(ones());
    CUdeviceptr product = Device.floats(1024 * 1024);
    for (int i = 0; i < 5; i++) {
      blas.multiply(1024, ones, ones, Device.address(product));
    }
    float[] corner = new float[1];
    cuMemcpyDtoH(jcuda.Pointer.to(corner), product, Float.BYTES);
    System.out.println(corner[0]);
  }

  private static CUdeviceptr ones() {
    CUdeviceptr ones = Device.floats(1024 * 1024);
    cuMemsetD32(ones, Float.floatToIntBits(1), 1024 * 1024);
    return ones;
  }

  static void library() {
    Native.require(Native.named("KERNEL_LIBRARY").call("launchThree"));
  }

  static void critical() {
    Native library = Native.named("KERNEL_LIBRARY");
    Native.require(
        Native.invoke(library.function("launchThree", 0, Linker.Option.critical(false))));
  }

  static void runtimeTriggers() {
    Native.require(Native.named("KERNEL_LIBRARY").call("launchAroundProfiler"));
  }

  static void sampled() {
    Device device = new Device();
    long data = Device.address(Device.floats(1024 * 128));
    for (int i = 0; i < 3; i++) {
      Device.launch(device.kernel("addOne"), 1024, null, data);
      hot(device.kernel("polish"), data);
    }
    cuCtxSynchronize();
  }

  private static void hot(CUfunction polish, long data) {
    Device.launch(polish, 1024, null, data, 20_000);
  }

  /** The pauses are long enough for the agent to turn CUPTI off. Grids tell the launches apart. */
  static void paused() throws InterruptedException {
    CUfunction spin = new Device().kernel("spin");
    for (int grid = 1; grid <= 3; grid += 2) {
      Device.launch(spin, grid, null, 900_000_000);
      Hiptrace.pause();
      Device.launch(spin, 100, null, 0);
      Thread.sleep(600);
      Device.launch(spin, 101, null, 0);
      Hiptrace.resume();
      Device.launch(spin, grid + 1, null, 600_000_000);
      CompletableFuture.delayedExecutor(100, TimeUnit.MILLISECONDS).execute(Hiptrace::pause);
      cuCtxSynchronize();
      Thread.sleep(300);
      Hiptrace.resume();
    }
  }

  static void steady() {
    CUfunction nothing = new Device().kernel("nothing");
    for (long endNs = System.nanoTime() + 4_000_000_000L; System.nanoTime() < endNs; ) {
      Device.launch(nothing, 1, null);
    }
  }

  /** The agent turns CUPTI's records off while the threads work, and on while they are idle. */
  static void pausedWhileBusy() throws InterruptedException {
    Device device = new Device();
    CUfunction nothing = device.kernel("nothing");
    CUdeviceptr data = Device.floats(2);
    Runnable work =
        switch (System.getenv("WORK")) {
          case "KERNEL" -> () -> Device.launch(nothing, 1, null);
          case "FILL" -> () -> cuMemsetD32(data, 0, 1);
          default -> () -> cuMemcpyDtoD(data.withByteOffset(Float.BYTES), data, Float.BYTES);
        };
    int threads = Integer.parseInt(System.getenv("THREADS"));
    CyclicBarrier idle = new CyclicBarrier(threads, Hiptrace::resume);
    Callable<Integer> task =
        () -> {
          cuCtxSetCurrent(device.context);
          for (long endNs = System.nanoTime() + 700_000_000; System.nanoTime() < endNs; ) {
            work.run();
          }
          idle.await();
          work.run();
          return cuCtxSynchronize();
        };
    Hiptrace.pause();
    try (ExecutorService pool = Executors.newFixedThreadPool(threads)) {
      pool.invokeAll(Collections.nCopies(threads, task)).forEach(Future::resultNow);
    }
  }

  static void exitsBusy() {
    Device device = new Device();
    CUfunction spin = device.kernel("spin");
    Device.launch(spin, 1, Device.stream(), 300_000_000);
    Device.launch(spin, 2, Device.stream(), 8_000_000_000L);
    CUstream capturing = Device.stream();
    cuStreamBeginCapture(capturing, CUstreamCaptureMode.CU_STREAM_CAPTURE_MODE_GLOBAL);
    Device.launch(spin, 3, capturing, 0);
  }

  /** More than the probe has large buffers for. */
  static void threads() {
    Device device = new Device();
    CUfunction nothing = device.kernel("nothing");
    try (ExecutorService pool = Executors.newFixedThreadPool(12)) {
      for (int i = 1; i <= 12; i++) {
        int grid = i;
        pool.execute(() -> burst(device, nothing, grid));
      }
    }
  }

  private static void burst(Device device, CUfunction kernel, int grid) {
    cuCtxSetCurrent(device.context);
    CUstream stream = Device.stream();
    for (int i = 0; i < 25_000; i++) {
      Device.launch(kernel, grid, stream);
    }
  }

  /** Launches once for each line of input. */
  static void serves() throws IOException {
    CUfunction nothing = new Device().kernel("nothing");
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = "1"; line != null; line = input.readLine()) {
      Device.launch(nothing, Integer.parseInt(line), null);
      cuCtxSynchronize();
      System.out.println("served " + line);
    }
  }
}
