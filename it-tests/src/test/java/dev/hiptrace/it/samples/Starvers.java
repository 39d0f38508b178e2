package dev.hiptrace.it.samples;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.hiptrace.Hiptrace;
import dev.hiptrace.it.programs.Hip;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;

/** Programs whose threads are held up in known places. The first argument chooses one. */
final class Starvers {
  private static final long MS = 1_000_000;
  private static final long SLEEP_KERNEL = Hip.kernel("sleepMicroseconds");
  private static final Object MONITOR = new Object();
  private static final Lock LOCK = new ReentrantLock();
  private static final Semaphore PERMIT = new Semaphore(1, true);
  private static volatile double sink;

  private interface Step {
    void run(long stream) throws Exception;
  }

  private Starvers() {}

  public static void main(String[] arguments) throws Throwable {
    // Threads would wait for each other while the binding links a function.
    Hip.call("hipStreamDestroy", Hip.nonBlockingStream());
    infer(0, 1);
    switch (arguments[0]) {
      case "prepares" -> prepares();
      case "compiles" -> compiles();
      case "consumes" -> consumes();
      case "locks" -> {
        onThreads(Thread.ofVirtual(), Starvers::inMonitor);
        onThreads(Thread.ofPlatform(), Starvers::inLock);
        onThreads(Thread.ofVirtual(), Starvers::asRequest);
      }
      case "overlaps" -> overlaps();
      default -> throw new IllegalArgumentException(arguments[0]);
    }
  }

  private static void infer(long stream, long microseconds) {
    Hip.launch(SLEEP_KERNEL, stream, Hip.parameter(microseconds));
    Hip.call("hipStreamSynchronize", stream);
  }

  private static void tokenize() {
    for (long endNs = System.nanoTime() + 30 * MS; System.nanoTime() < endNs; ) {
      sink = Math.sqrt(sink + 2);
    }
  }

  private static void fetch() throws InterruptedException {
    Thread.sleep(10);
  }

  /** Prints the nanoseconds in fetch and in tokenize, which a loaded machine stretches. */
  private static void prepares() throws InterruptedException {
    long fetchNs = 0;
    long tokenizeNs = 0;
    for (int i = 0; i < 100; i++) {
      long beginNs = System.nanoTime();
      fetch();
      long fetchedNs = System.nanoTime();
      tokenize();
      tokenizeNs += System.nanoTime() - fetchedNs;
      fetchNs += fetchedNs - beginNs;
      infer(0, 1000);
    }
    System.out.println(fetchNs + " " + tokenizeNs);
  }

  private static void consumes() throws InterruptedException {
    BlockingQueue<String> batches = new SynchronousQueue<>();
    Thread.ofPlatform().daemon().start(() -> produce(batches));
    for (int i = 0; i < 25; i++) {
      batches.take();
      infer(0, 1000);
    }
  }

  private static void produce(BlockingQueue<String> batches) {
    while (true) {
      tokenize();
      batches.offer("batch");
    }
  }

  private static void compiles() throws Throwable {
    SymbolLookup hiprtc = SymbolLookup.libraryLookup("libhiprtc.so", Arena.global());
    MethodHandle create =
        Linker.nativeLinker()
            .downcallHandle(
                hiprtc.find("hiprtcCreateProgram").orElseThrow(),
                FunctionDescriptor.of(
                    JAVA_INT, ADDRESS, ADDRESS, ADDRESS, JAVA_INT, JAVA_LONG, JAVA_LONG));
    MethodHandle compile =
        Linker.nativeLinker()
            .downcallHandle(
                hiprtc.find("hiprtcCompileProgram").orElseThrow(),
                FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_INT, JAVA_LONG));
    for (int i = 0; i < 3; i++) {
      compileKernel(create, compile);
      infer(0, 100);
    }
  }

  private static void compileKernel(MethodHandle create, MethodHandle compile) throws Throwable {
    MemorySegment program = Arena.global().allocate(JAVA_LONG);
    MemorySegment source = Arena.global().allocateFrom("extern \"C\" __global__ void k() {}");
    Hip.check((int) create.invoke(program, source, Arena.global().allocateFrom("k"), 0, 0L, 0L));
    Hip.check((int) compile.invoke(program.get(JAVA_LONG, 0), 0, 0L));
  }

  private static void inMonitor(long stream) {
    synchronized (MONITOR) {
      infer(stream, 20_000);
    }
  }

  private static void inLock(long stream) {
    LOCK.lock();
    try {
      infer(stream, 20_000);
    } finally {
      LOCK.unlock();
    }
  }

  /** The wait comes before the only GPU calls of a new thread. */
  private static void asRequest(long stream) throws InterruptedException {
    Thread.startVirtualThread(() -> withPermit(stream)).join();
  }

  private static void withPermit(long stream) {
    Hiptrace.pushExternalId(1);
    PERMIT.acquireUninterruptibly();
    infer(stream, 20_000);
    PERMIT.release();
  }

  /** The same work with no lock, and with the GPU's next work queued before the host's. */
  private static void overlaps() throws Exception {
    onThreads(Thread.ofVirtual(), stream -> infer(stream, 20_000));
    for (int i = 0; i < 10; i++) {
      Hip.launch(SLEEP_KERNEL, 0, Hip.parameter(150_000));
      fetch();
      tokenize();
    }
    Hip.call("hipDeviceSynchronize");
  }

  private static void onThreads(Thread.Builder builder, Step step) throws Exception {
    try (ExecutorService threads = Executors.newThreadPerTaskExecutor(builder.factory())) {
      for (Future<?> done :
          Stream.generate(() -> threads.submit(() -> repeat(step))).limit(4).toList()) {
        done.get();
      }
    }
  }

  private static Void repeat(Step step) throws Exception {
    long stream = Hip.nonBlockingStream();
    for (int i = 0; i < 10; i++) {
      step.run(stream);
    }
    Hip.call("hipStreamDestroy", stream);
    return null;
  }
}
