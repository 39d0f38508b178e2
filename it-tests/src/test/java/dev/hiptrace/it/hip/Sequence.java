package dev.hiptrace.it.hip;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.hiptrace.Hiptrace;
import dev.hiptrace.it.programs.Hip;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * One thread's random steps. What each call returns depends on the seed alone, and each kernel,
 * copy and fill is of a kind that takes the GPU one packet.
 */
final class Sequence {
  private static final int BUFFER_BYTES = 1 << 18;
  private static final int MAX_GRAPHS = 3;
  private static final long PER_THREAD_STREAM = 2;
  private static final int GLOBAL_CAPTURE = 0;
  private static final int THREAD_LOCAL_CAPTURE = 1;
  private static final int RELAXED_CAPTURE = 2;

  private record Graph(long executable, int work) {}

  private final Sequences all;
  private final SplittableRandom random;
  private final Transcript hip;
  private final long kernel;
  private final List<Graph> graphs = new ArrayList<>();

  /** The first two can be captured without disturbing other threads. The third is blocking. */
  private final long[] streams = new long[3];

  private final long[] events = new long[2];
  private long device;
  private long pinned;
  private MemorySegment gate = MemorySegment.NULL;

  Sequence(Sequences all, SplittableRandom random, long kernel) {
    this.all = all;
    this.random = random;
    this.kernel = kernel;
    hip = new Transcript(random, all::isPaused);
  }

  List<String> transcript() {
    return hip.lines();
  }

  void run(int length) {
    all.shared(this::setUp);
    for (int i = 0; i < length; i++) {
      step();
    }
  }

  void leaveWorkPending() {
    setUp();
    for (int i = 0; i < MAX_GRAPHS; i++) {
      capture(RELAXED_CAPTURE);
      launchGraph();
      work();
    }
    workOnDefaultStream();
  }

  private void setUp() {
    for (int i = 0; i < streams.length; i++) {
      createStream(i);
    }
    for (int i = 0; i < events.length; i++) {
      events[i] = hip.create("hipEventCreate");
    }
    device = hip.create("hipMalloc", 2 * BUFFER_BYTES);
    pinned = hip.create("hipHostMalloc", BUFFER_BYTES, 0);
    gate = MemorySegment.ofAddress(hip.create("hipHostMalloc", 4, 0)).reinterpret(4);
  }

  private void step() {
    switch (random.nextInt(24)) {
      case 0, 1, 2 -> all.shared(this::synchronizeAndQuery);
      case 3 -> all.shared(this::waitForEvent);
      case 4, 5 -> all.shared(this::replaceStream);
      case 6, 7 -> all.shared(this::fail);
      case 8 -> all.shared(() -> capture(THREAD_LOCAL_CAPTURE + random.nextInt(2)));
      case 9 -> all.alone(() -> capture(GLOBAL_CAPTURE));
      case 10, 11, 12 -> all.shared(this::launchGraph);
      case 13 -> all.alone(this::rareStep);
      case 14 -> all.alone(() -> all.setPaused(random.nextInt(4) == 0));
      case 15 -> all.alone(this::workOnDefaultStream);
      default -> all.shared(this::work);
    }
  }

  private void rareStep() {
    switch (random.nextInt(5)) {
      case 0 -> hip.call("hipDeviceSynchronize");
      case 1 -> hip.call("hipFree", hip.create("hipMalloc", BUFFER_BYTES));
      case 2 -> spoilCapture();
      case 3 -> askWhileBlocked();
      default -> Hiptrace.flush();
    }
  }

  private void createStream(int index) {
    streams[index] = hip.create("hipStreamCreateWithFlags", index < 2 ? 1 : 0);
  }

  private long ownStream() {
    return streams[random.nextInt(streams.length)];
  }

  private void work() {
    all.countWork(enqueue(random.nextInt(5) == 0 ? PER_THREAD_STREAM : ownStream()));
  }

  /** Untraced too, HIP 7 can crash in this while another thread destroys a stream. */
  private void workOnDefaultStream() {
    all.countWork(enqueue(0));
  }

  /** Returns how many kernels, copies and fills it has asked for. */
  private int enqueue(long stream) {
    int count = 1 + random.nextInt(3);
    for (int i = 0; i < count; i++) {
      long bytes = 16L << random.nextInt(14);
      switch (random.nextInt(6)) {
        case 0 -> hip.call("hipMemsetAsync", device, 1, bytes, stream);
        case 1 -> copy(device, pinned, bytes, Hip.HOST_TO_DEVICE, stream);
        case 2 -> copy(pinned, device, bytes, Hip.DEVICE_TO_HOST, stream);
        case 3 -> copy(device + BUFFER_BYTES, device, bytes, Hip.DEVICE_TO_DEVICE, stream);
        default -> hip.call("hipModuleLaunchKernel", kernel, 1, 1, 1, 1, 1, 1, 0, stream, 0, 0);
      }
    }
    return count;
  }

  private void copy(long to, long from, long bytes, int kind, long stream) {
    hip.call("hipMemcpyAsync", to, from, bytes, kind, stream);
  }

  /** The stream is idle, unless someone else has put work on it. */
  private void synchronizeAndQuery() {
    long stream = streams[random.nextInt(2)];
    hip.call("hipStreamSynchronize", stream);
    hip.attempt("hipStreamQuery", stream);
  }

  private void waitForEvent() {
    long stream = ownStream();
    all.countWork(enqueue(stream));
    hip.call("hipEventRecord", events[0], stream);
    hip.call("hipEventSynchronize", events[0]);
    hip.attempt("hipEventQuery", events[0]);
  }

  private void replaceStream() {
    int index = random.nextInt(streams.length);
    all.countWork(enqueue(streams[index]));
    hip.call("hipStreamDestroy", streams[index]);
    createStream(index);
  }

  private void fail() {
    switch (random.nextInt(4)) {
      case 0 -> hip.attempt("hipSetDevice", 99);
      case 1 -> hip.attempt("hipGetDeviceCount", 0);
      case 2 -> hip.attempt("hipModuleLaunchKernel", 0, 1, 1, 1, 1, 1, 1, 0, streams[0], 0, 0);
      default -> hip.attempt("hipEventSynchronize", 0);
    }
  }

  /** Earlier work may still be pending on both streams. */
  private void capture(int mode) {
    long origin = streams[0];
    long side = streams[1];
    hip.call("hipStreamBeginCapture", origin, mode);
    if (random.nextInt(3) == 0) {
      fail();
    }
    int work = enqueue(origin);
    boolean forks = random.nextBoolean();
    if (forks) {
      waitFor(origin, side);
      work += enqueue(side) + enqueue(origin);
    }
    if (random.nextInt(8) == 0) {
      Hiptrace.flush();
    }
    if (forks) {
      waitFor(side, origin);
      work += enqueue(origin);
    }
    hip.call("hipStreamEndCapture", origin, hip.out());
    keep(hip.output(), work);
  }

  private void waitFor(long first, long then) {
    long event = hip.create("hipEventCreate");
    hip.call("hipEventRecord", event, first);
    hip.call("hipStreamWaitEvent", then, event, 0);
  }

  private void keep(long graph, int work) {
    if (graphs.size() == MAX_GRAPHS) {
      // HIP does not always wait for a graph that is running before it takes it apart.
      for (long stream : streams) {
        hip.call("hipStreamSynchronize", stream);
      }
      hip.call("hipGraphExecDestroy", graphs.removeFirst().executable());
    }
    graphs.add(new Graph(hip.create("hipGraphInstantiate", graph, 0, 0, 0), work));
    hip.call("hipGraphDestroy", graph);
  }

  private void launchGraph() {
    if (!graphs.isEmpty()) {
      Graph graph = graphs.get(random.nextInt(graphs.size()));
      hip.call("hipGraphLaunch", graph.executable(), ownStream());
      all.countWork(graph.work());
    }
  }

  /** HIP returns these failures without storing them. */
  private void spoilCapture() {
    hip.call("hipStreamBeginCapture", streams[0], THREAD_LOCAL_CAPTURE);
    hip.attempt("hipDeviceSynchronize");
    hip.attempt("hipModuleLaunchKernel", kernel, 1, 1, 1, 1, 1, 1, 0, streams[0], 0, 0);
    hip.attempt("hipStreamEndCapture", streams[0], hip.out());
    hip.call("hipStreamDestroy", streams[0]);
    createStream(0);
  }

  /** Each of the questions is answered with "not ready". */
  private void askWhileBlocked() {
    long stream = streams[0];
    gate.set(JAVA_INT, 0, 0);
    hip.call("hipEventRecord", events[0], stream);
    hip.call("hipStreamWaitValue32", stream, gate.address(), 1, 0, -1);
    hip.call("hipEventRecord", events[1], stream);
    hip.attempt("hipEventElapsedTime", hip.out(), events[0], events[1]);
    hip.attempt("hipEventQuery", events[1]);
    hip.attempt("hipStreamQuery", stream);
    gate.set(JAVA_INT, 0, 1);
    hip.call("hipStreamSynchronize", stream);
  }
}
