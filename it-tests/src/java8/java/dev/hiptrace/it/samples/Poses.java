package dev.hiptrace.it.samples;

import dev.hiptrace.Hiptrace;
import dev.hiptrace.Range;
import dev.hiptrace.it.portable.Gpu;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Threads that use the GPU and then each hold one state, until a line comes on stdin. Each is named
 * after the method that it stays in. With an argument, they are virtual.
 */
public final class Poses {
  static final long EXTERNAL_ID = 42;
  static final String RANGE = "posing";

  private static final Object MONITOR = new Object();
  private static final ReentrantLock LOCK = new ReentrantLock();
  private static final Gpu GPU = Gpu.open();
  private static volatile long spins;

  private interface Pose {
    void hold() throws Exception;
  }

  private Poses() {}

  public static void main(String[] arguments) throws Exception {
    ThreadFactory threads = arguments.length > 0 ? virtualThreads() : Thread::new;
    LOCK.lock();
    synchronized (MONITOR) {
      feed(threads, "enter", Poses::enter);
      feed(threads, "lock", Poses::lock);
      feed(threads, "sleep", Poses::sleep);
      feed(threads, "take", Poses::take);
      feed(threads, "read", Poses::read);
      start(threads, "idler", Poses::sleep);
      start(threads, "spin", Poses::spin);
      System.out.println("posing");
      if (System.in.read() >= 0) {
        Hiptrace.pause();
        Thread.sleep(100);
        System.exit(0);
      }
    }
  }

  private static ThreadFactory virtualThreads() throws ReflectiveOperationException {
    Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
    return (ThreadFactory)
        Class.forName("java.lang.Thread$Builder").getMethod("factory").invoke(builder);
  }

  private static void feed(ThreadFactory threads, String name, Pose pose)
      throws InterruptedException {
    CountDownLatch fed = new CountDownLatch(1);
    start(
        threads,
        name,
        () -> {
          Gpu.check(GPU.setDevice(0));
          fed.countDown();
          pose.hold();
        });
    fed.await();
  }

  @SuppressWarnings("try")
  private static void start(ThreadFactory threads, String name, Pose pose) {
    Thread thread =
        threads.newThread(
            () -> {
              Hiptrace.pushExternalId(EXTERNAL_ID);
              try (Range range = Hiptrace.range(RANGE)) {
                pose.hold();
              } catch (Exception e) {
                throw new IllegalStateException(e);
              }
            });
    thread.setName(name);
    thread.start();
  }

  private static void enter() {
    synchronized (MONITOR) {
      spins++;
    }
  }

  private static void lock() {
    LOCK.lock();
  }

  private static void sleep() throws InterruptedException {
    Thread.sleep(Integer.MAX_VALUE);
  }

  private static void take() throws InterruptedException {
    new ArrayBlockingQueue<String>(1).take();
  }

  private static void read() throws Exception {
    try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        Socket socket = new Socket(silent.getInetAddress(), silent.getLocalPort())) {
      spins = socket.getInputStream().read();
    }
  }

  private static void spin() {
    for (long i = 0; spins >= 0; i++) {
      spins = i;
    }
  }
}
