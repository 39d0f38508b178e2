package dev.hiptrace.it.hip;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.hiptrace.Hiptrace;
import dev.hiptrace.it.programs.Hip;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Two streams and some memory, and the calls with which test programs make graphs of them. */
final class GraphCalls {
  static final int BYTES = 1 << 20;

  final long stream = Hip.nonBlockingStream();
  final long side = Hip.nonBlockingStream();
  final long device = Hip.create("hipMalloc", 2 * BYTES);
  final long pinned = Hip.create("hipHostMalloc", BYTES, 0);

  /** Calls a function that adds a node. {@code after} is the node that it follows, or zero. */
  static long add(String function, long graph, long after, long... more) {
    long[] arguments = new long[3 + more.length];
    arguments[0] = graph;
    arguments[1] = after == 0 ? 0 : Arena.global().allocateFrom(JAVA_LONG, after).address();
    arguments[2] = after == 0 ? 0 : 1;
    System.arraycopy(more, 0, arguments, 3, more.length);
    return Hip.create(function, arguments);
  }

  long addCopy(long graph, long after, long from, long bytes) {
    return add("hipGraphAddMemcpyNode1D", graph, after, device, from, bytes, Hip.HOST_TO_DEVICE);
  }

  void toDevice(long from, long bytes, long on) {
    Hip.call("hipMemcpyAsync", device, from, bytes, Hip.HOST_TO_DEVICE, on);
  }

  /** Within a capture, lets the side stream run beside the other. */
  void branch(Runnable branches) {
    waitFor(stream, side);
    branches.run();
    waitFor(side, stream);
  }

  private static void waitFor(long first, long then) {
    long event = Hip.create("hipEventCreate");
    Hip.call("hipEventRecord", event, first);
    Hip.call("hipStreamWaitEvent", then, event, 0);
  }

  long capture(Runnable work) {
    MemorySegment graph = Arena.global().allocate(JAVA_LONG);
    Hip.call("hipStreamBeginCapture", stream, 0);
    work.run();
    Hip.call("hipStreamEndCapture", stream, graph.address());
    return graph.get(JAVA_LONG, 0);
  }

  static long instantiate(long graph) {
    return Hip.create("hipGraphInstantiate", graph, 0, 0, 0);
  }

  static void update(long executable, long graph) {
    long out = Arena.global().allocate(JAVA_LONG, 2).address();
    Hip.call("hipGraphExecUpdate", executable, graph, out, out + Long.BYTES);
  }

  /** Launches in a range of that name. */
  void launch(String name, long executable) {
    Hiptrace.push(name);
    Hip.call("hipGraphLaunch", executable, stream);
    Hiptrace.pop();
  }
}
