package dev.hiptrace.it.safety;

import dev.hiptrace.Hiptrace;
import dev.hiptrace.it.programs.Hip;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * Makes each kind of record, and crashes with some only in the rings. Its trace is the one to store
 * in {@code trace-format} for each new format version.
 */
final class EveryRecord {
  private static final int BYTES = 1 << 20;

  private EveryRecord() {}

  public static void main(String[] arguments) {
    long kernel = Hip.kernel("EmptyKernel");
    MemorySegment host = Arena.global().allocate(BYTES);
    for (int i = 0; i < 6; i++) {
      if (i == 3) {
        Hiptrace.mark("in a queue");
        Hiptrace.pause();
        Hiptrace.resume();
        System.gc();
        Hiptrace.flush();
      }
      Hiptrace.pushExternalId(i);
      try (var _ = Hiptrace.range("round \u00e9", "training")) {
        round(kernel, host);
      }
      Hiptrace.popExternalId();
    }
    Hiptrace.mark("only in the rings");
    Hip.status("hipGetDeviceCount", 8);
  }

  private static void round(long kernel, MemorySegment host) {
    long buffer = Hip.create("hipMalloc", BYTES);
    Hip.call("hipMemset", buffer, 1, BYTES);
    Hip.launch(kernel, 0);
    Hip.call("hipMemcpy", host.address(), buffer, BYTES, Hip.DEVICE_TO_HOST);
    Hip.call("hipFree", buffer);
    Hip.status("hipSetDevice", 99);
  }
}
