package dev.hiptrace.agent.session;

import dev.hiptrace.agent.probe.Probe;
import java.util.concurrent.locks.LockSupport;

/** Starts the agent's threads, which take nothing over from the application's that starts them. */
final class AgentThreads implements Thread.UncaughtExceptionHandler {
  private AgentThreads() {}

  static Thread start(String job, Runnable task) {
    ThreadGroup root = Thread.currentThread().getThreadGroup();
    while (root.getParent() != null) {
      root = root.getParent();
    }
    Thread thread =
        new Thread(root, task, "hiptrace-" + job, 0, false) {
          // Some applications interrupt every thread, which would close a queue's channel.
          @Override
          public void interrupt() {}
        };
    thread.setDaemon(true);
    thread.setContextClassLoader(AgentThreads.class.getClassLoader());
    thread.setUncaughtExceptionHandler(new AgentThreads());
    thread.start();
    return thread;
  }

  /** Waits, or less if unparked. */
  static void rest(long nanoseconds) {
    LockSupport.parkNanos(nanoseconds);
  }

  @Override
  public void uncaughtException(Thread thread, Throwable failure) {
    Probe.fail(thread.getName() + " failed (" + failure + ")");
  }
}
