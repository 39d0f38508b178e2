package dev.hiptrace.it.hip;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.hiptrace.Hiptrace;
import dev.hiptrace.it.programs.Hip;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/**
 * Flushes in the situation that its argument names. It then ends at once, so that the trace has
 * only what the flushes got.
 */
public final class Flushes {
  private static final long PER_THREAD_STREAM = 2;

  private final long kernel = Hip.kernel("EmptyKernel");
  private final long stream = Hip.nonBlockingStream();

  private Flushes() {}

  public static void main(String[] arguments) throws Throwable {
    Flushes flushes = new Flushes();
    switch (arguments[0]) {
      case "hidden" -> flushes.hiddenWork();
      case "endless" -> flushes.besideEndlessKernel();
      case "destroy" -> flushes.besideDestroys();
      case "reset" -> flushes.besideResets();
      case "held" -> flushes.destroyWhileDeviceIsSynchronized();
      case "gated" -> flushes.besideWaitingStream();
      default -> throw new IllegalArgumentException(arguments[0]);
    }
    Hiptrace.flush();
    exitAtOnce();
  }

  /** Even a JVM that halts runs HIP's exit handlers, which wait for endless kernels. */
  private static void exitAtOnce() throws Throwable {
    Linker linker = Linker.nativeLinker();
    linker
        .downcallHandle(
            linker.defaultLookup().find("_exit").orElseThrow(), FunctionDescriptor.ofVoid(JAVA_INT))
        .invokeExact(0);
  }

  /** Four kernels that a query does not get, and a capture that must survive. */
  private void hiddenWork() {
    long recorded = Hip.nonBlockingStream();
    launchAndRecord(recorded);
    Hip.launch(kernel, 0);
    Hip.launch(kernel, PER_THREAD_STREAM);
    Hip.launch(kernel, stream);
    Hip.call("hipStreamBeginCapture", stream, 0);
    Hip.launch(kernel, stream);
    Hiptrace.flush();
    MemorySegment out = Arena.global().allocate(JAVA_LONG);
    Hip.call("hipStreamEndCapture", stream, out.address());
    Hip.call("hipGraphGetNodes", out.get(JAVA_LONG, 0), 0, out.address());
    System.out.println("nodes " + out.get(JAVA_LONG, 0));
  }

  private void launchAndRecord(long on) {
    long event = Hip.create("hipEventCreate");
    Hip.launch(kernel, on);
    Hip.call("hipEventRecord", event, on);
    Hip.call("hipEventSynchronize", event);
  }

  /** The default stream must not be made to wait for the endless kernel. */
  private void besideEndlessKernel() {
    long blocking = Hip.create("hipStreamCreate");
    long later = Hip.create("hipStreamCreate");
    long spin = Hip.kernel("spinForever");
    launchAndRecord(0);
    Hip.launch(spin, blocking);
    Hiptrace.flush();
    launchAndRecord(stream);
    Hip.launch(kernel, later);
    Hip.call("hipStreamSynchronize", later);
  }

  /** Only a sync gets the kernel, and it would hold the lock of the stream that waits. */
  private void besideWaitingStream() {
    MemorySegment gate = MemorySegment.ofAddress(Hip.create("hipHostMalloc", 4, 0)).reinterpret(4);
    gate.set(JAVA_INT, 0, 0);
    Hip.launch(kernel, PER_THREAD_STREAM);
    Hip.call("hipStreamWaitValue32", stream, gate.address(), 1, 0, -1);
    Hiptrace.flush();
    Hip.launch(kernel, stream);
    gate.set(JAVA_INT, 0, 1);
    Hip.launch(kernel, PER_THREAD_STREAM);
  }

  private void besideDestroys() throws InterruptedException {
    whileFlushing(
        4,
        () -> {
          long own = Hip.nonBlockingStream();
          Hip.launch(kernel, own);
          Hip.call("hipStreamDestroy", own);
        });
  }

  private void besideResets() throws InterruptedException {
    whileFlushing(
        1,
        () -> {
          Hip.launch(kernel, Hip.nonBlockingStream());
          Hip.call("hipDeviceReset");
        });
  }

  /** Repeats a launch until some flushes are over, and prints how often. */
  private static void whileFlushing(int threadCount, Runnable launch) throws InterruptedException {
    AtomicInteger flushes = new AtomicInteger();
    AtomicInteger launches = new AtomicInteger();
    Runnable loop =
        () -> {
          for (; flushes.get() < 40; launches.incrementAndGet()) {
            launch.run();
          }
        };
    Hiptrace.flush();
    List<Thread> threads =
        Stream.generate(() -> Thread.ofPlatform().start(loop)).limit(threadCount).toList();
    for (Thread thread : threads) {
      for (; thread.isAlive(); flushes.incrementAndGet()) {
        Hiptrace.flush();
      }
      thread.join();
    }
    System.out.println(launches);
  }

  /** Untraced, a destroy returns only once the stream's work is done. */
  private void destroyWhileDeviceIsSynchronized() {
    long slow = Hip.kernel("sleepMicroseconds");
    MemorySegment done =
        MemorySegment.ofAddress(Hip.create("hipHostMalloc", 16, 0)).reinterpret(16);
    done.fill((byte) 0);
    Hip.launch(Hip.kernel("spinForever"), PER_THREAD_STREAM);
    Hiptrace.flush();
    Hip.launch(slow, stream, Hip.parameter(200_000));
    Hip.call("hipMemsetAsync", done.address(), 1, 16, stream);
    Hip.call("hipStreamDestroy", stream);
    System.out.println("done " + (done.get(JAVA_INT, 0) != 0));
  }
}
