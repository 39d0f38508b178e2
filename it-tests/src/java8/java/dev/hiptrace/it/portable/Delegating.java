package dev.hiptrace.it.portable;

import dev.hiptrace.Context;
import dev.hiptrace.Hiptrace;
import dev.hiptrace.Range;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/** Has a library's worker use the GPU, and never does so itself. Grids tell the cases apart. */
public final class Delegating {
  public static final int STEPS = 3_000;
  public static final int VIRTUAL_THREADS = 20;

  private Delegating() {}

  public static void main(String[] arguments) throws Exception {
    System.load(System.getProperty("engine"));
    System.load(System.getProperty("bystander"));
    startBystander(Engine::waitElsewhere);
    startBystander(Delegating::readAfterUse);
    for (int i = 0; i < STEPS; i++) {
      step(i);
    }
    Engine.spin(3); // spinning
    together(Delegating::left, Delegating::right);
    together(Delegating::alike, Delegating::alike);
    for (int i = 0; arguments.length > 0 && i < VIRTUAL_THREADS; i++) {
      int id = i;
      Runnable request = () -> serve(id);
      Object started =
          Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, request);
      ((Thread) started).join();
    }
    Engine.submit(7);
    File go = new File("go");
    go.createNewFile();
    while (go.exists()) {
      Thread.sleep(1);
    }
  }

  private static void step(int step) {
    Engine.run(1, 1); // forward
    Hiptrace.pushExternalId(step);
    try (Context inStep = Hiptrace.context("step", Integer.toString(step));
        Range unused = Hiptrace.range("backward")) {
      Engine.run(2, 1); // backward
    }
    Hiptrace.popExternalId();
  }

  private static void left() {
    Engine.run(4, 2);
  }

  private static void right() {
    Engine.run(4, 2);
  }

  private static void alike() {
    Engine.run(5, 2); // alike
  }

  @SuppressWarnings("ThreadPriorityCheck") // It takes a virtual thread off its carrier.
  private static void serve(int id) {
    Hiptrace.pushExternalId(id);
    Thread.yield();
    Engine.run(6, 1); // virtual
  }

  /** The JDK's buffer for reading covers what the library has left on this stack. */
  private static void readAfterUse() {
    Engine.run(8, 1);
    try {
      new ProcessBuilder("cat").start().getInputStream().read();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void startBystander(Runnable task) throws InterruptedException {
    Thread thread = new Thread(task);
    thread.setDaemon(true);
    thread.start();
    while (!isWaiting(thread.getStackTrace())) {
      Thread.sleep(10);
    }
  }

  private static boolean isWaiting(StackTraceElement[] stack) {
    return stack.length > 0 && stack[0].getMethodName().matches("waitElsewhere|readBytes");
  }

  private static void together(Runnable... tasks) throws InterruptedException {
    List<Thread> threads = new ArrayList<>();
    for (Runnable task : tasks) {
      threads.add(new Thread(task));
    }
    threads.forEach(Thread::start);
    for (Thread thread : threads) {
      thread.join();
    }
  }
}
