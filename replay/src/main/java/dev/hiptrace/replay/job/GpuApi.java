package dev.hiptrace.replay.job;

import dev.hiptrace.trace.ApiCall;

/** The sets of functions that a trace may hold. Each has its own names for errors and remedies. */
public enum GpuApi {
  HIP("hipHostMalloc", "hipMallocAsync"),
  CUDA_RUNTIME("cudaMallocHost", "cudaMallocAsync"),
  CUDA_DRIVER("cuMemHostAlloc", "cuMemAllocAsync");

  private final String pinnedAllocator;
  private final String pooledAllocator;

  GpuApi(String pinnedAllocator, String pooledAllocator) {
    this.pinnedAllocator = pinnedAllocator;
    this.pooledAllocator = pooledAllocator;
  }

  public static GpuApi of(ApiCall call) {
    return ofFunction(call.name());
  }

  /** A signature has one runtime for both of CUDA's sets, which only their prefixes tell apart. */
  public static GpuApi ofFunction(String name) {
    if (!name.startsWith("cu")) {
      return HIP;
    }
    return name.startsWith("cuda") ? CUDA_RUNTIME : CUDA_DRIVER;
  }

  public String pinnedAllocator() {
    return pinnedAllocator;
  }

  public String pooledAllocator() {
    return pooledAllocator;
  }
}
