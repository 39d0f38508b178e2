package dev.hiptrace.it.hip;

import static dev.hiptrace.it.hip.GraphCalls.BYTES;
import static dev.hiptrace.it.hip.GraphCalls.instantiate;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.hiptrace.Hiptrace;
import dev.hiptrace.it.programs.Hip;
import java.io.IOException;
import java.lang.foreign.Arena;

/** Launches graphs of several shapes, each in a range of that name, and exits without a sync. */
public final class Graphs {
  static final int DIAMOND_LAUNCHES = 10;

  private final long kernel = Hip.kernel("EmptyKernel");
  private final GraphCalls gpu = new GraphCalls();
  private final long stream = gpu.stream;
  private final long side = gpu.side;
  private final long device = gpu.device;
  private final long pinned = gpu.pinned;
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
        gpu.capture(
            () -> {
              gpu.toDevice(pinned, 300_000, stream);
              Hip.call("hipMemsetAsync", device + 4, 1, 1001, stream);
              Hip.launch(kernel, stream);
              gpu.toDevice(pageable, 5000, stream);
              Hip.call("hipMemcpyAsync", device + BYTES, device, 7000, Hip.DEFAULT_KIND, stream);
              Hip.call("hipMemsetAsync", device, 1, 4096, stream);
              Hip.call("hipMemcpyAsync", pinned, device, 200_000, Hip.DEVICE_TO_HOST, stream);
              gpu.toDevice(pinned, 64, stream);
            });
    gpu.launch("chain", instantiate(graph));
  }

  private void madeWhilePaused() {
    Hiptrace.pause();
    long executable = instantiate(gpu.capture(() -> gpu.toDevice(pinned, 111_000, stream)));
    Hiptrace.resume();
    gpu.launch("paused", executable);
  }

  private void changed() {
    long graph = Hip.create("hipGraphCreate", 0);
    long first = gpu.addCopy(graph, 0, pinned, 100_000);
    long second = gpu.addCopy(graph, first, pinned, 200_000);
    long executable = instantiate(graph);
    Hip.call(
        "hipGraphExecMemcpyNodeSetParams1D",
        executable,
        second,
        device,
        pinned,
        250_000,
        Hip.HOST_TO_DEVICE);
    gpu.launch("set", executable);
    Hip.call("hipStreamSynchronize", stream);

    long other = Hip.create("hipGraphCreate", 0);
    gpu.addCopy(other, gpu.addCopy(other, 0, pinned, 400_000), pinned, 500_000);
    GraphCalls.update(executable, other);
    gpu.launch("updated", executable);
    Hip.call("hipStreamSynchronize", stream);

    Hip.call("hipGraphNodeSetEnabled", executable, first, 0);
    gpu.launch("disabled", executable);
  }

  private void nested() {
    long child =
        gpu.capture(
            () -> {
              Hip.launch(kernel, stream);
              gpu.toDevice(pinned, 123_000, stream);
            });
    long parent = Hip.create("hipGraphCreate", 0);
    Hip.create("hipGraphAddChildGraphNode", parent, 0, 0, child);
    gpu.launch("nested", instantiate(parent));
  }

  private void forkedCopies() {
    long graph =
        fork(
            () -> {
              gpu.toDevice(pinned, 300_000, stream);
              Hip.call("hipMemcpyAsync", pinned, device, 200_000, Hip.DEVICE_TO_HOST, side);
              Hip.call("hipMemsetAsync", device, 1, 1001, side);
            });
    gpu.launch("forked", instantiate(graph));
  }

  private void destroyed() {
    long executable = instantiate(fork(() -> launchOnBoth(kernel)));
    gpu.launch("destroyed", executable);
    Hip.call("hipStreamSynchronize", stream);
    Hip.call("hipGraphExecDestroy", executable);
  }

  private void diamond() {
    long executable = instantiate(fork(() -> launchOnBoth(kernel)));
    for (int i = 0; i < DIAMOND_LAUNCHES; i++) {
      gpu.launch("diamond", executable);
    }
  }

  private void endless() {
    long spin = Hip.kernel("spinForever");
    gpu.launch("endless", instantiate(fork(() -> launchOnBoth(spin))));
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
    gpu.launch("old", executable);
  }

  private void launchOnBoth(long function) {
    Hip.launch(function, stream);
    Hip.launch(function, side);
  }

  /** Captures a kernel, the two streams' work side by side, and another kernel. */
  private long fork(Runnable branches) {
    return gpu.capture(
        () -> {
          Hip.launch(kernel, stream);
          gpu.branch(branches);
          Hip.launch(kernel, stream);
        });
  }
}
