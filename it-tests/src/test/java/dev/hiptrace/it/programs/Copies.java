package dev.hiptrace.it.programs;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.hiptrace.Hiptrace;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Copies whose arguments do not say where they go. Their sizes tell them apart. */
public final class Copies {
  private static final Arena ARENA = Arena.global();
  private static final int ON_HOST = 1;
  private static final int ON_DEVICE = 2;
  private static final int UNIFIED = 11;

  private Copies() {}

  public static void main(String[] arguments) {
    long device = Hip.create("hipMalloc", 1 << 16);
    long pinned = Hip.create("hipHostMalloc", 1 << 16, 0);
    long pageable = ARENA.allocate(1 << 16).address();
    for (String copies : arguments) {
      Hiptrace.push(copies);
      switch (copies) {
        case "kinds" -> withWrongKinds(device, pinned, pageable);
        case "structures" -> inStructures(device, pinned, pageable);
        case "variable" -> ofVariable(device, pageable);
        case "pooled" -> ofPooledMemory(pinned, pageable);
        default -> betweenDevices(device, pageable);
      }
      Hiptrace.pop();
    }
    Hip.call("hipDeviceSynchronize");
  }

  private static void withWrongKinds(long device, long pinned, long pageable) {
    Hip.call("hipMemcpy", pageable, device, 1, Hip.HOST_TO_DEVICE);
    Hip.call("hipMemcpy", device, pageable, 2, Hip.DEVICE_TO_DEVICE);
    Hip.call("hipMemcpy", device + 64, device, 3, Hip.DEVICE_TO_HOST);
    Hip.call("hipMemcpyDtoD", pinned, device, 4);
  }

  private static void inStructures(long device, long pinned, long pageable) {
    Hip.call("hipMemcpy3D", box(pinned, device, 8, Hip.DEVICE_TO_HOST));
    Hip.call("hipMemcpy3DAsync", box(device, pageable, 12, Hip.DEFAULT_KIND), 0);
    Hip.call(
        "hipMemcpyParam2D",
        words(0, 0, ON_HOST, pinned, 0, 0, 64, 0, 0, ON_DEVICE, 0, device, 0, 64, 20, 5));
    Hip.call(
        "hipDrvMemcpy3DAsync",
        words(
            0, 0, 0, 0, UNIFIED, 0, device, 0, 64, 4, 0, 0, 0, 0, ON_HOST, pageable, 0, 0, 64, 4,
            24, 4, 2),
        Hip.nonBlockingStream());
  }

  /** A {@code hipMemcpy3DParms} of three rows and two layers. */
  private static long box(long to, long from, long width, int kind) {
    return words(0, 0, 0, 0, from, 64, 64, 3, 0, 0, 0, 0, to, 64, 64, 3, width, 3, 2, kind);
  }

  private static void ofVariable(long device, long pageable) {
    MemorySegment second = ARENA.allocate(JAVA_LONG);
    long module =
        Hip.create("hipModuleLoad", ARENA.allocateFrom(System.getenv("TEST_KERNELS")).address());
    long variable =
        Hip.create(
            "hipModuleGetGlobal",
            second.address(),
            module,
            ARENA.allocateFrom("counter").address());
    Hip.call("hipMemcpy", device, variable, 4, Hip.DEFAULT_KIND);
    Hip.call("hipMemcpy", pageable, variable, 3, Hip.DEFAULT_KIND);
  }

  private static void ofPooledMemory(long pinned, long pageable) {
    long stream = Hip.nonBlockingStream();
    long pooled = Hip.create("hipMallocAsync", 4096, stream);
    Hip.call("hipMemcpyAsync", pooled, pageable, 1, Hip.DEFAULT_KIND, stream);
    Hip.call("hipMemcpyAsync", pooled + 64, pooled, 2, Hip.DEFAULT_KIND, stream);
    Hip.call("hipMemcpyAsync", pinned, pooled + 64, 3, Hip.DEFAULT_KIND, stream);
    Hip.call("hipFreeAsync", pooled, stream);
  }

  private static void betweenDevices(long onFirst, long pageable) {
    Hip.call("hipSetDevice", 1);
    long onSecond = Hip.create("hipMalloc", 4096);
    Hip.call("hipSetDevice", 0);
    Hip.call("hipMemcpy", onSecond, pageable, 1, Hip.HOST_TO_DEVICE);
    Hip.call("hipMemcpyAsync", pageable, onSecond, 2, Hip.DEVICE_TO_HOST, Hip.nonBlockingStream());
    Hip.call("hipMemcpyPeer", onSecond, 1, onFirst, 0, 3);
    Hip.call("hipMemcpy", onFirst, onSecond, 4, Hip.DEFAULT_KIND);
    Hip.call("hipMemcpyAsync", onSecond + 64, onSecond, 5, Hip.DEFAULT_KIND, 0);
  }

  private static long words(long... values) {
    return ARENA.allocateFrom(JAVA_LONG, values).address();
  }
}
