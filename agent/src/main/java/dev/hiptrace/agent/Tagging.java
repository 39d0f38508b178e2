package dev.hiptrace.agent;

import dev.hiptrace.agent.jdk.Jdk;
import dev.hiptrace.agent.learning.Retransformation;
import dev.hiptrace.agent.messages.Messages;
import dev.hiptrace.agent.messages.Notices;
import dev.hiptrace.agent.probe.ProbeLibrary;
import dev.hiptrace.instrumentation.HandOvers;
import dev.hiptrace.instrumentation.HotSwaps;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Brings in what contexts and external ids need, when the first one is opened. Threads that come
 * meanwhile wait, so that no task is submitted with a context that it cannot take along.
 */
final class Tagging {
  private final Jdk jdk;
  private final Instrumentation instrumentation;
  private final HotSwaps swaps;
  private final Notices notices;

  /** Unlike a monitor, it does not pin a virtual thread before JDK 24. */
  private final ReentrantLock lock = new ReentrantLock();

  private volatile boolean hasHooks;
  private volatile boolean hasFailed;
  private volatile boolean mayPropagate;

  Tagging(
      boolean propagate,
      Jdk jdk,
      Instrumentation instrumentation,
      HotSwaps swaps,
      Notices notices) {
    mayPropagate = propagate;
    this.jdk = jdk;
    this.instrumentation = instrumentation;
    this.swaps = swaps;
    this.notices = notices;
  }

  /** Returns whether tags can be kept. The JDK is changed only for tags that may reach a trace. */
  boolean prepare(boolean mayBeRecorded) {
    boolean isDue = !hasHooks || (mayBeRecorded && mayPropagate);
    if (isDue && !hasFailed && !lock.isHeldByCurrentThread()) {
      lock.lock();
      try {
        defineHooks();
        if (hasHooks && mayBeRecorded && mayPropagate) {
          propagate();
        }
      } finally {
        lock.unlock();
      }
    }
    return hasHooks;
  }

  private void defineHooks() {
    try {
      if (!hasHooks && !hasFailed) {
        ProbeLibrary.defineTagHooks(jdk);
        hasHooks = true;
      }
    } catch (IOException
        | ReflectiveOperationException
        | RuntimeException
        | LinkageError
        | VirtualMachineError e) {
      hasFailed = true;
      notices.warn("contexts and ids are not recorded (" + Messages.reason(e) + ").");
    }
  }

  private void propagate() {
    try {
      HandOvers handOvers = new HandOvers(swaps, notices::warn);
      instrumentation.addTransformer(handOvers, true);
      Retransformation.run(instrumentation, swaps, handOvers.targets(), notices);
    } catch (RuntimeException | LinkageError | VirtualMachineError e) {
      notices.warn("contexts and ids do not follow tasks (" + Messages.reason(e) + ").");
    } finally {
      mayPropagate = false;
    }
  }
}
