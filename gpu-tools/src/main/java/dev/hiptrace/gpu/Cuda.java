package dev.hiptrace.gpu;

import static java.lang.foreign.ValueLayout.ADDRESS;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The calls in which CUDA's driver API differs from HIP by more than a name. */
final class Cuda extends Gpu {
  static final Path FOLDER =
      Path.of(System.getenv().getOrDefault("CUDA_HOME", "/usr/local/cuda"), "lib64");

  private static final int CAPABILITY_MAJOR = 75;
  private static final int CAPABILITY_MINOR = 76;
  private static final int HOST_NATIVE_ATOMICS = 86;

  private final Map<Integer, MemorySegment> contexts = new ConcurrentHashMap<>();
  private final int deviceCount;

  Cuda() {
    super(
        NativeLibrary.require(FOLDER, "libcuda.so.1"),
        new KernelCompiler(
            "nvrtc",
            "CUBIN",
            () ->
                NativeLibrary.require(FOLDER, "libnvrtc.so", "libnvrtc.so.13", "libnvrtc.so.12")));
    call("cuInit", 0);
    deviceCount = query("cuDeviceGetCount");
  }

  @Override
  public String runtime() {
    int version = query("cuDriverGetVersion");
    return "CUDA " + version / 1000 + "." + version % 1000 / 10;
  }

  @Override
  public int deviceCount() {
    return deviceCount;
  }

  @Override
  public void select(int device) {
    call("cuCtxSetCurrent", context(device));
  }

  @Override
  public Optional<Link> link(int device, int peer) {
    if (peer != HOST) {
      return Optional.of(NvidiaLinks.between(pciAddress(device), pciAddress(peer)));
    }
    boolean coherent = query("cuDeviceGetAttribute", HOST_NATIVE_ATOMICS, device) != 0;
    return Optional.of(NvidiaLinks.toHost(pciAddress(device), coherent));
  }

  @Override
  public void enablePeerAccess(int peer) {
    call("cuCtxEnablePeerAccess", context(peer), 0);
  }

  @Override
  public void copyToDevice(MemorySegment device, MemorySegment host) {
    call("cuMemcpyHtoD_v2", device, host, host.byteSize());
  }

  @Override
  public void copyToHost(MemorySegment host, MemorySegment device) {
    call("cuMemcpyDtoH_v2", host, device, host.byteSize());
  }

  @Override
  public void copyAsync(MemorySegment to, MemorySegment from, long bytes, MemorySegment stream) {
    call("cuMemcpyAsync", to, from, bytes, stream);
  }

  @Override
  String either(String hip, String cuda) {
    return cuda;
  }

  @Override
  String architectureOption(int device) {
    return "--gpu-architecture=sm_"
        + query("cuDeviceGetAttribute", CAPABILITY_MAJOR, device)
        + query("cuDeviceGetAttribute", CAPABILITY_MINOR, device);
  }

  @Override
  String errorName(int status) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment name = arena.allocate(ADDRESS);
      library.call("cuGetErrorName", status, name);
      return NativeLibrary.string(name.get(ADDRESS, 0));
    }
  }

  private MemorySegment context(int device) {
    return contexts.computeIfAbsent(device, _ -> create("cuDevicePrimaryCtxRetain", device));
  }
}
