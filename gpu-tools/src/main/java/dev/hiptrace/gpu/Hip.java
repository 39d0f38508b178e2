package dev.hiptrace.gpu;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Optional;

/** The calls in which HIP differs from CUDA by more than a name. */
final class Hip extends Gpu {
  static final Path FOLDER = Path.of(System.getenv().getOrDefault("ROCM_PATH", "/opt/rocm"), "lib");

  private static final int HOST_TO_DEVICE = 1;
  private static final int DEVICE_TO_HOST = 2;
  private static final int INFER_DIRECTION = 4;

  // The size of hipDeviceProp_tR0600, and the offset of its gcnArchName.
  private static final int PROPERTIES_BYTES = 1472;
  private static final int ARCHITECTURE_OFFSET = 1160;

  private final int deviceCount;

  Hip() {
    super(
        NativeLibrary.require(FOLDER, "libamdhip64.so", "libamdhip64.so.7", "libamdhip64.so.6"),
        new KernelCompiler(
            "hiprtc",
            "Code",
            () ->
                NativeLibrary.require(FOLDER, "libhiprtc.so", "libhiprtc.so.7", "libhiprtc.so.6")));
    deviceCount = query("hipGetDeviceCount");
  }

  @Override
  public String runtime() {
    int version = query("hipRuntimeGetVersion");
    return "HIP " + version / 10_000_000 + "." + version / 100_000 % 100;
  }

  @Override
  public int deviceCount() {
    return deviceCount;
  }

  @Override
  public void select(int device) {
    call("hipSetDevice", device);
  }

  @Override
  public Optional<Link> link(int device, int peer) {
    HsaLinks links = new HsaLinks(library);
    return peer == HOST
        ? links.toHost(pciAddress(device))
        : links.between(pciAddress(device), pciAddress(peer));
  }

  @Override
  public void enablePeerAccess(int peer) {
    call("hipDeviceEnablePeerAccess", peer, 0);
  }

  @Override
  public void copyToDevice(MemorySegment device, MemorySegment host) {
    call("hipMemcpy", device, host, host.byteSize(), HOST_TO_DEVICE);
  }

  @Override
  public void copyToHost(MemorySegment host, MemorySegment device) {
    call("hipMemcpy", host, device, host.byteSize(), DEVICE_TO_HOST);
  }

  @Override
  public void copyAsync(MemorySegment to, MemorySegment from, long bytes, MemorySegment stream) {
    call("hipMemcpyAsync", to, from, bytes, INFER_DIRECTION, stream);
  }

  @Override
  String either(String hip, String cuda) {
    return hip;
  }

  @Override
  String architectureOption(int device) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment properties = arena.allocate(PROPERTIES_BYTES, Long.BYTES);
      call("hipGetDevicePropertiesR0600", properties, device);
      return "--offload-arch=" + properties.getString(ARCHITECTURE_OFFSET);
    }
  }

  @Override
  String errorName(int status) {
    return library.describe("hipGetErrorName", status);
  }
}
