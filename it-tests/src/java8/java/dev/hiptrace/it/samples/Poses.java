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
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Threads that use the GPU and then each hold one state, until a line comes on stdin, and two that
 * never use it. Each is named after the method that it stays in. With an argument, they are
 * virtual.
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
      start(threads, "idle", Poses::idle);
      start(threads, "spin", Poses::spin);
      feed(threads, "enter", Poses::enter);
      feed(threads, "lock", Poses::lock);
      feed(threads, "sleep", Poses::sleep);
      feed(threads, "take", Poses::take);
      feed(threads, "read", Poses::read);
      System.out.println("posing");
      if (System.in.read() >= 0) {
        Hiptrace.pause();
        Thread.sleep(100);
        System.exit(0);
      }
    }
  }

  static ThreadFactory virtualThreads() throws ReflectiveOperationException {
    Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
    return (ThreadFactory)
        Class.forName("java.lang.Thread$Builder").getMethod("factory").invoke(builder);
  }

  @SuppressWarnings("try")
  private static void feed(ThreadFactory threads, String name, Pose pose)
      throws InterruptedException {
    CountDownLatch fed = new CountDownLatch(1);
    start(
        threads,
        name,
        () -> {
          Hiptrace.pushExternalId(EXTERNAL_ID);
          Hiptrace.context("pose", name);
          try (Range range = Hiptrace.range(RANGE)) {
            Gpu.check(GPU.setDevice(0));
            fed.countDown();
            pose.hold();
          } catch (Exception e) {
            throw new IllegalStateException(e);
          }
        });
    fed.await();
  }

  private static void start(ThreadFactory threads, String name, Runnable task) {
    Thread thread = threads.newThread(task);
    thread.setName(name);
    thread.start();
  }

  private static void idle() {
    while (true) {
      LockSupport.park();
    }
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
