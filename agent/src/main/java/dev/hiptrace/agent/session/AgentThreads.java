package dev.hiptrace.agent.session;

import dev.hiptrace.agent.probe.Probe;
import java.util.concurrent.locks.LockSupport;

/** One of the agent's threads, which take nothing over from the application's that starts them. */
final class AgentThreads extends Thread {
  /** Each allocation that fails costs the application a full GC. */
  private static final long FULL_HEAP_REST_NS = 1_000_000_000;

  private final Runnable task;

  private AgentThreads(ThreadGroup group, String name, Runnable task) {
    super(group, null, name, 0, false);
    this.task = task;
  }

  /** The task is run again if the heap was full, so it must be able to carry on. */
  static Thread start(String job, Runnable task) {
    ThreadGroup root = Thread.currentThread().getThreadGroup();
    while (root.getParent() != null) {
      root = root.getParent();
    }
    Thread thread = new AgentThreads(root, "hiptrace-" + job, task);
    thread.setDaemon(true);
    thread.setContextClassLoader(AgentThreads.class.getClassLoader());
    thread.start();
    return thread;
  }

  /** Waits, or less if unparked. */
  static void rest(long nanoseconds) {
    LockSupport.parkNanos(nanoseconds);
  }

  @Override
  public void run() {
    // Linking the call takes memory, which will not be there when it is needed.
    rest(0);
    while (true) {
      try {
        runTask();
        return;
      } catch (OutOfMemoryError heapIsFullForNow) {
        rest(FULL_HEAP_REST_NS);
      }
    }
  }

  private void runTask() {
    try {
      task.run();
    } catch (OutOfMemoryError e) {
      throw e;
    } catch (RuntimeException | Error e) {
      Probe.fail(getName() + " failed (" + e + ")");
    }
  }

  /** Some applications interrupt every thread, which would close a queue's channel. */
  @Override
  public void interrupt() {}
}
