package dev.hiptrace.it.styles;

import com.sun.jna.Library;
import com.sun.jna.Native;

final class Jna implements Launcher {
  interface LibC extends Library {
    int abs(int number);
  }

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
  }

  private final HipLibrary hip;
  private final long[] kernel = new long[1];

  Jna() {
    // JNA's native methods are all bound before HIP is loaded.
    Native.load("c", LibC.class).abs(-1);
    hip = Native.load("amdhip64", HipLibrary.class);
    long[] module = new long[1];
    if (hip.hipModuleLoad(module, System.getenv("TEST_KERNELS")) != 0
        || hip.hipModuleGetFunction(kernel, module[0], "EmptyKernel") != 0) {
      throw new IllegalStateException();
    }
  }

  @Override
  public int launch() {
    return hip.hipModuleLaunchKernel(kernel[0], 1, 1, 1, 1, 1, 1, 0, 0, 0, 0);
  }
}
