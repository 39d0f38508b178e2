package dev.hiptrace.it.programs;

import java.lang.foreign.Arena;

/** Names the default streams in every way. The hundreds of each op's size say which it is on. */
public final class DefaultStreams {
  private static final long LEGACY = 1;
  private static final long PER_THREAD = 2;

  private DefaultStreams() {}

  public static void main(String[] arguments) throws InterruptedException {
    long device = Hip.create("hipMalloc", 4096);
    long host = Arena.global().allocate(4096).address();
    long ordinary = Hip.nonBlockingStream();

    // Of one function the twin is called first, and of another the plain form.
    Hip.call("hipMemsetAsync_spt", device, 0, 200, 0);
    Hip.call("hipMemsetAsync", device, 0, 100, 0);
    Hip.call("hipMemsetAsync", device, 0, 101, LEGACY);
    Hip.call("hipMemsetAsync", device, 0, 201, PER_THREAD);
    Hip.call("hipMemcpy", device, host, 102, Hip.HOST_TO_DEVICE);
    Hip.call("hipMemcpy_spt", device, host, 202, Hip.HOST_TO_DEVICE);
    Hip.call("hipMemsetAsync_spt", device, 0, 400, ordinary);
    Thread.ofPlatform()
        .start(
            () -> {
              Hip.call("hipMemsetAsync", device, 0, 300, PER_THREAD);
              Hip.call("hipMemset_spt", device, 0, 301);
              Hip.call("hipStreamSynchronize_spt", 0);
            })
        .join();
    Hip.call("hipDeviceSynchronize");
    System.out.println(ordinary);
  }
}
