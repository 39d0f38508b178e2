package dev.hiptrace.it.programs;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Makes calls of each family, and prints what only it knows. */
public final class Families {
  private Families() {}

  public static void main(String[] arguments) {
    long stream = Hip.nonBlockingStream();
    long first = Hip.create("hipMalloc", 4096);
    long second = Hip.create("hipMalloc", 4096);
    long pinned = Hip.create("hipHostMalloc", 4096, 0);
    long pageable = Arena.global().allocate(4096).address();
    Hip.call("hipMemcpyAsync", first, pinned, 1000, Hip.HOST_TO_DEVICE, stream);
    Hip.call("hipStreamSynchronize", stream);
    Hip.call("hipMemcpy", pageable, first, 2000, Hip.DEFAULT_KIND);
    Hip.call("hipMemcpy", second, first, 3000, Hip.DEVICE_TO_DEVICE);
    Hip.call("hipMemcpy2D", first, 64, pageable, 64, 32, 10, Hip.HOST_TO_DEVICE);
    Hip.call("hipMemsetD32Async", first, 7, 100, stream);

    long kernel = Hip.kernel("EmptyKernel");
    long event = Hip.create("hipEventCreate");
    Hip.call("hipStreamBeginCapture", stream, 0);
    Hip.launch(kernel, stream);
    Hip.launch(kernel, stream);
    MemorySegment graph = Arena.global().allocate(JAVA_LONG);
    Hip.call("hipStreamEndCapture", stream, graph.address());
    long executable = Hip.create("hipGraphInstantiateWithFlags", graph.get(JAVA_LONG, 0), 0);
    Hip.call("hipGraphLaunch", executable, stream);
    Hip.call("hipEventRecord", event, stream);
    Hip.call("hipEventSynchronize", event);

    int failure = Hip.status("hipSetDevice", 99);
    Hip.call("hipStreamDestroy", stream);
    System.out.println(stream + " " + first + " " + event + " " + executable + " " + failure);
  }
}
