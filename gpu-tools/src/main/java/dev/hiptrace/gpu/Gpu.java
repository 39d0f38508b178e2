package dev.hiptrace.gpu;

import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The GPU runtime of this machine: HIP, or CUDA's driver API. Calls act on the device that this
 * thread last selected, and throw {@link GpuException} when they fail. Device buffers, kernels,
 * streams and events are the runtime's own pointers.
 */
public abstract sealed class Gpu permits Hip, Cuda {
  public static final MemorySegment DEFAULT_STREAM = NULL;
  public static final int HOST = -1;

  private static final int NON_BLOCKING = 1;
  private static final int PORTABLE = 1;
  private static final int NOT_SUPPORTED = 801;
  private static final int TEXT_BYTES = 256;
  private static final int REHEARSALS = 50_000;

  final NativeLibrary library;
  private final KernelCompiler compiler;

  Gpu(NativeLibrary library, KernelCompiler compiler) {
    this.library = library;
    this.compiler = compiler;
  }

  /** Opens the runtime that GPU_RUNTIME names, or else the first one that has a device. */
  public static Gpu open() {
    String choice = System.getenv().getOrDefault("GPU_RUNTIME", "").strip();
    return switch (choice.toLowerCase(Locale.ROOT)) {
      case "hip" -> new Hip();
      case "cuda" -> new Cuda();
      case "" -> openAny();
      default ->
          throw new GpuException("GPU_RUNTIME is '" + choice + "'; use hip or cuda, or unset it");
    };
  }

  private static Gpu openAny() {
    try {
      return new Hip();
    } catch (GpuException noHip) {
      try {
        return new Cuda();
      } catch (GpuException noCuda) {
        throw new GpuException(
            "no GPU found (HIP: " + noHip.getMessage() + "; CUDA: " + noCuda.getMessage() + ")",
            noCuda);
      }
    }
  }

  /** The runtime's name and version, such as "HIP 6.3". */
  public abstract String runtime();

  /** Whether the devices are simulated, so that timings say nothing about a GPU. */
  public final boolean simulated() {
    return library.has("hsasim_version");
  }

  public abstract int deviceCount();

  public abstract void select(int device);

  public final String name(int device) {
    return text(either("hipDeviceGetName", "cuDeviceGetName"), device);
  }

  /** The address in the form that Linux uses, such as 0000:c1:00.0. */
  public final String pciAddress(int device) {
    return text(either("hipDeviceGetPCIBusId", "cuDeviceGetPCIBusId"), device)
        .toLowerCase(Locale.ROOT);
  }

  /** The bytes that can still be allocated on the selected device. */
  public final long freeBytes() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment free = arena.allocate(JAVA_LONG);
      call(either("hipMemGetInfo", "cuMemGetInfo_v2"), free, arena.allocate(JAVA_LONG));
      return free.get(JAVA_LONG, 0);
    }
  }

  public final boolean canAccessPeer(int device, int peer) {
    return query(either("hipDeviceCanAccessPeer", "cuDeviceCanAccessPeer"), device, peer) != 0;
  }

  /** The link between a device and a peer that it can access, or {@link #HOST}. */
  public abstract Optional<Link> link(int device, int peer);

  /** Lets the selected device reach the peer's memory directly. */
  public abstract void enablePeerAccess(int peer);

  public final MemorySegment allocate(long bytes) {
    return create(either("hipMalloc", "cuMemAlloc_v2"), bytes);
  }

  public final void free(MemorySegment buffer) {
    call(either("hipFree", "cuMemFree_v2"), buffer);
  }

  /** Allocates page-locked host memory that every device can reach. */
  public final MemorySegment allocatePinned(long bytes) {
    return create(either("hipHostMalloc", "cuMemHostAlloc"), bytes, PORTABLE).reinterpret(bytes);
  }

  public final void freePinned(MemorySegment buffer) {
    call(either("hipHostFree", "cuMemFreeHost"), buffer);
  }

  /** Copies all of a host segment to the device. */
  public abstract void copyToDevice(MemorySegment device, MemorySegment host);

  /** Fills a host segment from the device, once the work before it is done. */
  public abstract void copyToHost(MemorySegment host, MemorySegment device);

  /** Queues a copy between any two buffers, pinned or on a device. */
  public abstract void copyAsync(
      MemorySegment to, MemorySegment from, long bytes, MemorySegment stream);

  /** Compiles source with no includes for a device, which must be selected, and loads it there. */
  public final MemorySegment loadModule(int device, String source) {
    byte[] code = compiler.compile(source, architectureOption(device));
    // Never freed: some HIP releases go on reading the image after the call.
    MemorySegment image = Arena.global().allocateFrom(JAVA_BYTE, code);
    return create(either("hipModuleLoadData", "cuModuleLoadData"), image);
  }

  public final MemorySegment kernel(MemorySegment module, String name) {
    try (Arena arena = Arena.ofConfined()) {
      return create(
          either("hipModuleGetFunction", "cuModuleGetFunction"), module, arena.allocateFrom(name));
    }
  }

  /** Queues a kernel. Each argument is an int or a device buffer. */
  public final void launch(
      MemorySegment kernel, Dim grid, Dim block, MemorySegment stream, Object... arguments) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment pointers =
          arguments.length == 0 ? NULL : arena.allocate(ADDRESS, arguments.length);
      for (int i = 0; i < arguments.length; i++) {
        MemorySegment value =
            arguments[i] instanceof Integer number
                ? arena.allocateFrom(JAVA_INT, number.intValue())
                : arena.allocateFrom(ADDRESS, (MemorySegment) arguments[i]);
        pointers.setAtIndex(ADDRESS, i, value);
      }
      String function = either("hipModuleLaunchKernel", "cuLaunchKernel");
      call(
          function, kernel, grid.x(), grid.y(), 1, block.x(), block.y(), 1, 0, stream, pointers,
          NULL);
    }
  }

  /** Waits for all work on the selected device. */
  public final void synchronize() {
    call(either("hipDeviceSynchronize", "cuCtxSynchronize"));
  }

  /** Creates a stream that does not wait for the default stream. */
  public final MemorySegment createStream() {
    return create(either("hipStreamCreateWithFlags", "cuStreamCreate"), NON_BLOCKING);
  }

  public final void awaitStream(MemorySegment stream) {
    call(either("hipStreamSynchronize", "cuStreamSynchronize"), stream);
  }

  public final void destroyStream(MemorySegment stream) {
    call(either("hipStreamDestroy", "cuStreamDestroy_v2"), stream);
  }

  public final MemorySegment createEvent() {
    return create(either("hipEventCreateWithFlags", "cuEventCreate"), 0);
  }

  public final void recordEvent(MemorySegment event, MemorySegment stream) {
    call(either("hipEventRecord", "cuEventRecord"), event, stream);
  }

  /** Holds back the stream's later work until the event has happened. */
  public final void streamWaitEvent(MemorySegment stream, MemorySegment event) {
    call(either("hipStreamWaitEvent", "cuStreamWaitEvent"), stream, event, 0);
  }

  public final void awaitEvent(MemorySegment event) {
    call(either("hipEventSynchronize", "cuEventSynchronize"), event);
  }

  public final double elapsedMicros(MemorySegment start, MemorySegment stop) {
    int millis = query(either("hipEventElapsedTime", "cuEventElapsedTime"), start, stop);
    return Float.intBitsToFloat(millis) * 1e3;
  }

  public final void destroyEvent(MemorySegment event) {
    call(either("hipEventDestroy", "cuEventDestroy_v2"), event);
  }

  /** Asks a profiler, if one is listening, to start or stop collecting. */
  public final void setProfiling(boolean on) {
    String function =
        on
            ? either("hipProfilerStart", "cuProfilerStart")
            : either("hipProfilerStop", "cuProfilerStop");
    int status = library.call(function);
    // HIP always answers "not supported"; profilers see the call all the same.
    if (status != NOT_SUPPORTED) {
      check(function, status);
    }
  }

  /**
   * Repeats a step, with its calls reaching no runtime, until the JIT has compiled it. Before that,
   * the Java side of a launch takes longer than the launch. No other thread may make calls
   * meanwhile.
   */
  public final void rehearse(Runnable step) {
    library.withoutEffect(() -> IntStream.range(0, REHEARSALS).forEach(_ -> step.run()));
  }

  /** Picks this runtime's name for a function that has the same parameters in both. */
  abstract String either(String hip, String cuda);

  /** The compiler option that targets the device. */
  abstract String architectureOption(int device);

  abstract String errorName(int status);

  final void call(String function, Object... arguments) {
    check(function, library.call(function, arguments));
  }

  /** Calls a function that returns a pointer through its first parameter. */
  final MemorySegment create(String function, Object... arguments) {
    return result(function, arguments).get(ADDRESS, 0);
  }

  /** Calls a function that returns 32 bits through its first parameter. */
  final int query(String function, Object... arguments) {
    return result(function, arguments).get(JAVA_INT, 0);
  }

  private MemorySegment result(String function, Object[] arguments) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment out = arena.allocate(JAVA_LONG);
      Object[] all = new Object[arguments.length + 1];
      all[0] = out;
      System.arraycopy(arguments, 0, all, 1, arguments.length);
      call(function, all);
      return MemorySegment.ofArray(out.toArray(JAVA_LONG));
    }
  }

  private String text(String function, int device) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment text = arena.allocate(TEXT_BYTES);
      call(function, text, TEXT_BYTES - 1, device);
      return text.getString(0);
    }
  }

  private void check(String function, int status) {
    if (status != 0) {
      throw new GpuException(function + " failed: " + errorName(status) + " (" + status + ")");
    }
  }
}
