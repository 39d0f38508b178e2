package dev.hiptrace.it.hip;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.hiptrace.Hiptrace;
import dev.hiptrace.it.programs.Hip;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Launches graphs of several shapes, each in a range of that name, and exits without a sync. */
public final class Graphs {
  static final int DIAMOND_LAUNCHES = 10;

  private static final int BYTES = 1 << 20;

  private final long kernel = Hip.kernel("EmptyKernel");
  private final long stream = Hip.nonBlockingStream();
  private final long side = Hip.nonBlockingStream();
  private final long device = Hip.create("hipMalloc", 2 * BYTES);
  private final long pinned = Hip.create("hipHostMalloc", BYTES, 0);
  private final long pageable = Arena.global().allocate(BYTES).address();

  private Graphs() {}

  public static void main(String[] arguments) throws IOException {
    Graphs graphs = new Graphs();
    switch (arguments.length > 0 ? arguments[0] : "") {
      case "endless" -> graphs.endless();
      case "attach" -> graphs.acrossAttach();
      default -> graphs.everyShape();
    }
  }

  private void everyShape() {
    chain();
    madeWhilePaused();
    changed();
    nested();
    forkedCopies();
    destroyed();
    diamond();
  }

  private void chain() {
    long graph =
        capture(
            () -> {
              toDevice(pinned, 300_000, stream);
              Hip.call("hipMemsetAsync", device + 4, 1, 1001, stream);
              Hip.launch(kernel, stream);
              toDevice(pageable, 5000, stream);
              Hip.call("hipMemcpyAsync", device + BYTES, device, 7000, Hip.DEFAULT_KIND, stream);
              Hip.call("hipMemsetAsync", device, 1, 4096, stream);
              Hip.call("hipMemcpyAsync", pinned, device, 200_000, Hip.DEVICE_TO_HOST, stream);
              toDevice(pinned, 64, stream);
            });
    launch("chain", instantiate(graph));
  }

  private void madeWhilePaused() {
    Hiptrace.pause();
    long executable = instantiate(capture(() -> toDevice(pinned, 111_000, stream)));
    Hiptrace.resume();
    launch("paused", executable);
  }

  private void changed() {
    long graph = Hip.create("hipGraphCreate", 0);
    long first = addCopy(graph, 0, 100_000);
    long second = addCopy(graph, first, 200_000);
    long executable = instantiate(graph);
    Hip.call(
        "hipGraphExecMemcpyNodeSetParams1D",
        executable,
        second,
        device,
        pinned,
        250_000,
        Hip.HOST_TO_DEVICE);
    launch("set", executable);
    Hip.call("hipStreamSynchronize", stream);

    long other = Hip.create("hipGraphCreate", 0);
    addCopy(other, addCopy(other, 0, 400_000), 500_000);
    MemorySegment out = Arena.global().allocate(JAVA_LONG, 2);
    Hip.call("hipGraphExecUpdate", executable, other, out.address(), out.address() + 8);
    launch("updated", executable);
    Hip.call("hipStreamSynchronize", stream);

    Hip.call("hipGraphNodeSetEnabled", executable, first, 0);
    launch("disabled", executable);
  }

  private long addCopy(long graph, long after, long bytes) {
    return Hip.create(
        "hipGraphAddMemcpyNode1D",
        graph,
        after == 0 ? 0 : Arena.global().allocateFrom(JAVA_LONG, after).address(),
        after == 0 ? 0 : 1,
        device,
        pinned,
        bytes,
        Hip.HOST_TO_DEVICE);
  }

  private void nested() {
    long child =
        capture(
            () -> {
              Hip.launch(kernel, stream);
              toDevice(pinned, 123_000, stream);
            });
    long parent = Hip.create("hipGraphCreate", 0);
    Hip.create("hipGraphAddChildGraphNode", parent, 0, 0, child);
    launch("nested", instantiate(parent));
  }

  private void forkedCopies() {
    long graph =
        fork(
            () -> {
              toDevice(pinned, 300_000, stream);
              Hip.call("hipMemcpyAsync", pinned, device, 200_000, Hip.DEVICE_TO_HOST, side);
              Hip.call("hipMemsetAsync", device, 1, 1001, side);
            });
    launch("forked", instantiate(graph));
  }

  private void destroyed() {
    long executable = instantiate(fork(() -> launchOnBoth(kernel)));
    launch("destroyed", executable);
    Hip.call("hipStreamSynchronize", stream);
    Hip.call("hipGraphExecDestroy", executable);
  }

  private void diamond() {
    long executable = instantiate(fork(() -> launchOnBoth(kernel)));
    for (int i = 0; i < DIAMOND_LAUNCHES; i++) {
      launch("diamond", executable);
    }
  }

  private void endless() {
    long spin = Hip.kernel("spinForever");
    launch("endless", instantiate(fork(() -> launchOnBoth(spin))));
  }

  /** Waits for a line of input, with a graph made, a capture open and an error not yet read. */
  private void acrossAttach() throws IOException {
    long executable = instantiate(fork(() -> launchOnBoth(kernel)));
    Hip.call("hipStreamBeginCapture", side, 0);
    Hip.status("hipSetDevice", 99);
    System.out.println("ready");
    System.in.read();
    System.out.println("error " + Hip.status("hipGetLastError"));
    Hip.call("hipStreamEndCapture", side, Arena.global().allocate(JAVA_LONG).address());
    launch("old", executable);
  }

  private void launchOnBoth(long function) {
    Hip.launch(function, stream);
    Hip.launch(function, side);
  }

  private void toDevice(long from, long bytes, long on) {
    Hip.call("hipMemcpyAsync", device, from, bytes, Hip.HOST_TO_DEVICE, on);
  }

  /** Captures a kernel, the two streams' work side by side, and another kernel. */
  private long fork(Runnable branches) {
    return capture(
        () -> {
          Hip.launch(kernel, stream);
          waitFor(stream, side);
          branches.run();
          waitFor(side, stream);
          Hip.launch(kernel, stream);
        });
  }

  private static void waitFor(long first, long then) {
    long event = Hip.create("hipEventCreate");
    Hip.call("hipEventRecord", event, first);
    Hip.call("hipStreamWaitEvent", then, event, 0);
  }

  private long capture(Runnable work) {
    MemorySegment graph = Arena.global().allocate(JAVA_LONG);
    Hip.call("hipStreamBeginCapture", stream, 0);
    work.run();
    Hip.call("hipStreamEndCapture", stream, graph.address());
    return graph.get(JAVA_LONG, 0);
  }

  private static long instantiate(long graph) {
    return Hip.create("hipGraphInstantiate", graph, 0, 0, 0);
  }

  private void launch(String name, long executable) {
    Hiptrace.push(name);
    Hip.call("hipGraphLaunch", executable, stream);
    Hiptrace.pop();
  }
}
