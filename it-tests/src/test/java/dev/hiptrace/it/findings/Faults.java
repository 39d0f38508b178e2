package dev.hiptrace.it.findings;

import static dev.hiptrace.it.findings.Workbench.MIB;
import static dev.hiptrace.it.programs.Hip.DEVICE_TO_HOST;
import static dev.hiptrace.it.programs.Hip.HOST_TO_DEVICE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.hiptrace.Hiptrace;
import dev.hiptrace.it.programs.Hip;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.HashMap;
import java.util.Map;

/**
 * One small program for each rule, with its fault or with the fix that the rule advises. A comment
 * marks the line that the finding must name. Arguments: the rule, and whether to have the fault.
 */
public final class Faults {
  static final int READ_BACKS = 200;
  static final long KERNEL_US = 4000;
  private static final int STEPS = 40;
  private static final int PIECES = 2000;
  private static final long DELAY_MS = 200;

  private final Workbench gpu;
  private final boolean faulty;

  private Faults(Workbench gpu, boolean faulty) {
    this.gpu = gpu;
    this.faulty = faulty;
  }

  public static void main(String[] args) throws Exception {
    try (Workbench gpu = new Workbench()) {
      new Faults(gpu, Boolean.parseBoolean(args[1])).run(args[0]);
    }
  }

  private void run(String rule) throws Exception {
    switch (rule) {
      case "failed-call" -> failedCall();
      case "out-of-memory" -> outOfMemory();
      case "sync-per-launch" -> syncPerLaunch();
      case "round-trip-per-launch" -> roundTrips();
      case "pageable-copy" -> pageableCopies();
      case "synchronous-copy" -> synchronousCopies();
      case "tiny-launches" -> tinyLaunches();
      case "tiny-copies" -> tinyCopies();
      case "allocation-churn" -> churn();
      case "repeated-module-load" -> moduleLoads();
      case "leaked-buffer", "leaked-stream", "leaked-event" -> leak(rule);
      case "growing-memory" -> grow();
      case "paused-before-free" -> pausedBeforeFree();
      case "thread-paused-for-free" -> threadPausedForFree();
      case "read-backs" -> readBacks();
      case "clean" -> clean();
      default -> idle(Delays.forRule(rule, DELAY_MS));
    }
  }

  private void failedCall() {
    Hip.call("hipDeviceSynchronize");
    Hip.status("hipSetDevice", faulty ? 99 : 0); // failed-call
    gpu.work(50_000);
    // "Not ready" is an answer, not a failure.
    Hip.status("hipStreamQuery", 0);
  }

  /** Two of these do not fit on a simulated GPU. */
  private void outOfMemory() {
    long bytes = 2500 * MIB;
    long first = Hip.create("hipMalloc", bytes);
    if (!faulty) {
      Hip.call("hipFree", first);
    }
    MemorySegment out = Arena.global().allocate(JAVA_LONG);
    Hip.status("hipMalloc", out.address(), bytes); // out-of-memory
    Hip.call("hipFree", faulty ? first : out.get(JAVA_LONG, 0));
  }

  private void syncPerLaunch() {
    for (int i = 0; i < STEPS; i++) {
      gpu.work(100);
      if (faulty) {
        Hip.call("hipDeviceSynchronize"); // sync-per-launch
      }
    }
  }

  private void roundTrips() {
    for (int i = 0; i < STEPS; i++) {
      gpu.work(100);
      if (faulty || i == STEPS - 1) {
        Hip.call("hipMemcpy", gpu.pinned, gpu.buffer, MIB, DEVICE_TO_HOST); // round-trip-per-launch
      }
    }
  }

  private void pageableCopies() {
    long host = faulty ? Arena.global().allocate(MIB).address() : gpu.pinned;
    for (int i = 0; i < STEPS; i++) {
      Hip.call("hipMemcpyAsync", gpu.buffer, host, MIB, HOST_TO_DEVICE, 0); // pageable-copy
      gpu.work(100);
    }
  }

  private void synchronousCopies() {
    for (int i = 0; i < STEPS; i++) {
      if (faulty) {
        Hip.call("hipMemcpy", gpu.buffer, gpu.pinned, MIB, HOST_TO_DEVICE); // synchronous-copy
      } else {
        Hip.call("hipMemcpyAsync", gpu.buffer, gpu.pinned, MIB, HOST_TO_DEVICE, 0);
      }
    }
  }

  private void tinyLaunches() {
    for (int i = 0; i < PIECES; i++) {
      if (faulty) {
        Hip.launch(gpu.empty, 0); // tiny-launches
      } else {
        gpu.work(50);
      }
    }
    Hip.call("hipDeviceSynchronize");
  }

  private void tinyCopies() {
    long bytes = faulty ? 64 : 64 * PIECES;
    for (int i = 0; i < (faulty ? PIECES : 1); i++) {
      Hip.call("hipMemcpyAsync", gpu.buffer, gpu.pinned, bytes, HOST_TO_DEVICE, 0); // tiny-copies
    }
    Hip.call("hipDeviceSynchronize");
  }

  private void readBacks() {
    long host = Arena.global().allocate(Integer.BYTES).address();
    for (int i = 0; i < READ_BACKS; i++) {
      gpu.work(KERNEL_US);
      Hip.call("hipMemcpyAsync", host, gpu.buffer, Integer.BYTES, DEVICE_TO_HOST, 0);
    }
  }

  private void churn() {
    for (int i = 0; i < (faulty ? STEPS : 1); i++) {
      long scratch = Hip.create("hipMalloc", MIB); // allocation-churn
      gpu.work(100);
      Hip.call("hipFree", scratch);
    }
  }

  private void moduleLoads() {
    long kernel = gpu.empty;
    for (int i = 0; i < STEPS; i++) {
      if (faulty) {
        kernel = Hip.kernel("EmptyKernel"); // repeated-module-load
      }
      Hip.launch(kernel, 0);
    }
    Hip.call("hipDeviceSynchronize");
  }

  private void grow() throws InterruptedException {
    for (int i = 0; i < 220; i++) {
      long buffer = Hip.create("hipMalloc", 64); // growing-memory
      Thread.sleep(10);
      if (!faulty) {
        Hip.call("hipFree", buffer);
      }
    }
    Hip.call("hipDeviceSynchronize");
  }

  private void leak(String rule) {
    for (int i = 0; i < 3; i++) {
      long buffer = Hip.create("hipMalloc", MIB); // leaked-buffer
      long stream = Hip.create("hipStreamCreate"); // leaked-stream
      long event = Hip.create("hipEventCreate"); // leaked-event
      Map<String, Runnable> releases = new HashMap<>();
      releases.put("leaked-buffer", () -> Hip.call("hipFree", buffer));
      releases.put("leaked-stream", () -> Hip.call("hipStreamDestroy", stream));
      releases.put("leaked-event", () -> Hip.call("hipEventDestroy", event));
      if (faulty) {
        releases.remove(rule);
      }
      releases.values().forEach(Runnable::run);
      Hip.call("hipDeviceSynchronize");
    }
  }

  /** Without the fault, the GPU has enough work queued to outlast the delay. */
  private void idle(Delays.Delay delay) throws Exception {
    gpu.work(faulty ? 1000 : 8 * DELAY_MS * 1000);
    for (int round = 0; round < 2; round++) {
      delay.pass();
      gpu.work(1000); // idle
    }
  }

  /** The trace sees neither the sleep nor the frees. */
  private void pausedBeforeFree() throws InterruptedException {
    gpu.work(100);
    Hiptrace.pause();
    Thread.sleep(DELAY_MS);
    Hiptrace.resume();
    gpu.work(100);
    Hip.create("hipMalloc", MIB);
    Hiptrace.pause();
  }

  private void threadPausedForFree() {
    long buffer = Hip.create("hipMalloc", MIB);
    switchThisThread("roctxProfilerPause");
    Hip.call("hipFree", buffer);
    switchThisThread("roctxProfilerResume");
  }

  private static void switchThisThread(String function) {
    SymbolLookup roctx =
        SymbolLookup.libraryLookup("librocprofiler-sdk-roctx.so.1", Arena.global());
    MethodHandle call =
        Linker.nativeLinker().downcallHandle(FunctionDescriptor.of(JAVA_INT, JAVA_LONG));
    MemorySegment thread = Arena.global().allocate(JAVA_LONG);
    try {
      Hip.check(
          (int) call.invokeExact(roctx.find("roctxGetThreadId").orElseThrow(), thread.address()));
      Hip.check(
          (int) call.invokeExact(roctx.find(function).orElseThrow(), thread.get(JAVA_LONG, 0)));
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }

  private void clean() {
    long done = Hip.create("hipEventCreate");
    for (int i = 0; i < STEPS; i++) {
      Hip.call("hipMemcpyAsync", gpu.buffer, gpu.pinned, MIB, HOST_TO_DEVICE, 0);
      gpu.work(15_000);
      gpu.work(15_000);
      Hip.call("hipMemcpyAsync", gpu.pinned, gpu.buffer, MIB, DEVICE_TO_HOST, 0);
    }
    Hip.call("hipEventRecord", done, 0);
    Hip.call("hipEventSynchronize", done);
    Hip.call("hipEventDestroy", done);
  }
}
