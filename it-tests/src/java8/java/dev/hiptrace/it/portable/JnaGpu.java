package dev.hiptrace.it.portable;

import com.sun.jna.Library;
import com.sun.jna.Native;

final class JnaGpu implements Gpu {
  interface HipLibrary extends Library {
    int hipModuleLoad(long[] module, String file);

    int hipModuleGetFunction(long[] kernel, long module, String name);

    int hipModuleLaunchKernel(
        long kernel,
        int gx,
        int gy,
        int gz,
        int bx,
        int by,
        int bz,
        int shared,
        long stream,
        long parameters,
        long extra);

    int hipDeviceSynchronize();

    int hipSetDevice(int device);
  }

  private final HipLibrary hip = Native.load("amdhip64", HipLibrary.class);
  private final long[] kernel = new long[1];

  @Override
  public int load() {
    long[] module = new long[1];
    Gpu.check(hip.hipModuleLoad(module, System.getenv("TEST_KERNELS")));
    return hip.hipModuleGetFunction(kernel, module[0], "EmptyKernel");
  }

  @Override
  public int launch() {
    return hip.hipModuleLaunchKernel(kernel[0], 1, 1, 1, 1, 1, 1, 0, 0, 0, 0);
  }

  @Override
  public int synchronize() {
    return hip.hipDeviceSynchronize();
  }

  @Override
  public int setDevice(int device) {
    return hip.hipSetDevice(device);
  }
}
