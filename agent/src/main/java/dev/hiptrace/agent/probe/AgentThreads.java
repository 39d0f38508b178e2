package dev.hiptrace.agent.probe;

import dev.hiptrace.agent.jdk.Clock;
import dev.hiptrace.agent.jdk.Jdk;

/** Starts the agent's threads, which take nothing over from the application's that starts them. */
public final class AgentThreads {
  /** Each allocation that fails costs the application a full GC. */
  private static final long FULL_HEAP_REST_NS = 1_000_000_000;

  private final Jdk jdk;
  private final Probe probe;

  public AgentThreads(Jdk jdk, Probe probe) {
    this.jdk = jdk;
    this.probe = probe;
  }

  /** The task is run again if the heap was full, so it must be able to carry on. */
  public void start(String job, Runnable task) {
    ThreadGroup root = Thread.currentThread().getThreadGroup();
    while (root.getParent() != null) {
      root = root.getParent();
    }
    Thread thread = jdk.newThread(root, "hiptrace-" + job, new Persistent(task));
    thread.setDaemon(true);
    thread.setContextClassLoader(AgentThreads.class.getClassLoader());
    thread.start();
  }

  private final class Persistent implements Runnable {
    private final Runnable task;

    Persistent(Runnable task) {
      this.task = task;
    }

    @Override
    public void run() {
      // Linking the call takes memory, which will not be there when it is needed.
      Clock.SYSTEM.rest(0);
      while (true) {
        try {
          runTask();
          return;
        } catch (OutOfMemoryError heapIsFullForNow) {
          Clock.SYSTEM.rest(FULL_HEAP_REST_NS);
        }
      }
    }

    private void runTask() {
      try {
        task.run();
      } catch (OutOfMemoryError e) {
        throw e;
      } catch (RuntimeException | Error e) {
        probe.fail(Thread.currentThread().getName() + " failed (" + e + ")");
      }
    }
  }
}
