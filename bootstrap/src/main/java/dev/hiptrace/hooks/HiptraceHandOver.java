package dev.hiptrace.hooks;

import java.util.concurrent.CompletableFuture.AsynchronousCompletionTask;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;

/**
 * What the JDK's executors call, so that a task runs with the context and the id of the thread that
 * submitted it. A {@code CompletableFuture}'s stages see to themselves, whichever executor they
 * use.
 */
public final class HiptraceHandOver {
  /** Places in {@link HiptracePending}. A thread pool's is its identity hash, which is positive. */
  private static final int FORK_JOIN = -1;

  private static final int STAGE = -2;

  /** Until they are set, no such task is looked up. Handing a task over publishes them. */
  private static boolean hasTaggedForks;

  private static boolean hasTaggedStages;

  private HiptraceHandOver() {}

  // ThreadPoolExecutor

  public static void submit(ThreadPoolExecutor pool, @Nullable Object task) {
    if (task == null || task instanceof AsynchronousCompletionTask) {
      return;
    }
    HiptraceTags tags = HiptraceTagStack.current().handOver();
    int place = System.identityHashCode(pool);
    if (!(task instanceof FutureTask || task instanceof ScheduledFuture)) {
      // Even with no tags, or a later submission of the same object would overtake this one.
      if (HiptracePending.add(task, place, tags)) {
        HiptracePending.trim(task, place, pool.getQueue().size());
      }
    } else if (!tags.isEmpty()) {
      HiptracePending.set(task, place, tags);
    }
  }

  public static void reject(Object pool, Object task) {
    HiptraceTags tags = HiptraceTagStack.current().handOver();
    HiptracePending.doubt(task, System.identityHashCode(pool), tags);
  }

  /** The pool is about to drop its oldest task, unless a worker takes that one first. */
  public static void discard(Object pool, @Nullable Object task) {
    if (task != null) {
      HiptracePending.doubt(task, System.identityHashCode(pool), null);
    }
  }

  /** The task has been taken out of the queue, and will not run. */
  public static void withdraw(Object pool, @Nullable Object task) {
    // A carrier cancels its virtual threads' timeouts, and must not wait for a lock of theirs.
    if (task != null && !HiptraceTagStack.current().isCarrier) {
      HiptracePending.take(task, System.identityHashCode(pool));
    }
  }

  /** A task without tags keeps those that the pool's thread factory gave the thread. */
  public static void beginPooled(Object pool, @Nullable Object task) {
    HiptraceTags tags =
        task == null || task instanceof AsynchronousCompletionTask
            ? HiptraceTags.NONE
            : claim(task, System.identityHashCode(pool));
    HiptraceTagStack stack = HiptraceTagStack.current();
    stack.hasBegunPooled = true;
    stack.beginTask(tags.isEmpty() ? stack.tags() : tags);
  }

  /**
   * For a worker that got its task from the JDK's unchanged code. A thread that has tags is no such
   * worker, but one that runs a task which the pool has turned away.
   */
  public static void beginPooledIfMissed(Object pool, @Nullable Object task) {
    HiptraceTagStack stack = HiptraceTagStack.current();
    if (!stack.hasBegunPooled && stack.tags().isEmpty()) {
      beginPooled(pool, task);
    }
  }

  /** Ends the task that one of the methods named {@code begin} has begun. */
  public static void end() {
    HiptraceTagStack.current().endTask();
  }

  /** A scheduled task may run again. */
  private static HiptraceTags claim(Object task, int place) {
    return task instanceof ScheduledFuture
        ? HiptracePending.peek(task, place)
        : HiptracePending.take(task, place);
  }

  // ForkJoinPool

  public static void submitForked(ForkJoinPool pool, @Nullable Object task) {
    // The scheduler of virtual threads is called where the current thread must not block.
    if (task != null
        && !pool.getFactory().getClass().getName().startsWith("java.lang.VirtualThread")) {
      fork(task);
    }
  }

  public static void fork(Object task) {
    HiptraceTags tags = HiptraceTagStack.current().handOver();
    if (!tags.isEmpty() && !(task instanceof AsynchronousCompletionTask)) {
      if (!hasTaggedForks) {
        hasTaggedForks = true;
      }
      HiptracePending.set(task, FORK_JOIN, tags);
    }
  }

  public static void setInvoking(boolean isInvoking) {
    HiptraceTagStack.current().isInvoking = isInvoking;
  }

  /** Returns whether it has begun. A thread that waits for one task may run any other meanwhile. */
  public static boolean beginForked(Object task) {
    HiptraceTagStack stack = HiptraceTagStack.current();
    if (stack.isCarrier || stack.isInvoking) {
      stack.isInvoking = false;
      return false;
    }
    boolean mayHaveTags = hasTaggedForks && !(task instanceof AsynchronousCompletionTask);
    stack.beginTask(mayHaveTags ? claim(task, FORK_JOIN) : HiptraceTags.NONE);
    return true;
  }

  // CompletableFuture

  public static void createStage(Object stage) {
    HiptraceTags tags = HiptraceTagStack.current().handOver();
    if (!tags.isEmpty()) {
      if (!hasTaggedStages) {
        hasTaggedStages = true;
      }
      HiptracePending.set(stage, STAGE, tags);
    }
  }

  public static void beginFirstStage(Object stage) {
    HiptraceTagStack.current()
        .beginTask(hasTaggedStages ? HiptracePending.take(stage, STAGE) : HiptraceTags.NONE);
  }

  /**
   * A later stage is tried several times: as each of its sources completes, and in its executor.
   */
  public static void beginStage(Object stage) {
    HiptraceTagStack.current()
        .beginTask(hasTaggedStages ? HiptracePending.peek(stage, STAGE) : HiptraceTags.NONE);
  }

  public static void endStage(Object stage, boolean hasRun) {
    end();
    if (hasRun && hasTaggedStages) {
      HiptracePending.take(stage, STAGE);
    }
  }

  // Virtual threads

  /** A thread never shows its task, so here a wrapper goes unnoticed. */
  public static @Nullable Runnable forVirtualThread(@Nullable Runnable task) {
    // The JDK starts its pollers when they are first needed, and they never end.
    if (task == null || task.getClass().getName().startsWith("sun.nio.")) {
      return task;
    }
    HiptraceTags tags = HiptraceTagStack.current().handOver();
    return tags.isEmpty() ? task : new Tagged(task, tags);
  }

  private static final class Tagged implements Runnable {
    final Runnable task;
    final HiptraceTags tags;

    Tagged(Runnable task, HiptraceTags tags) {
      this.task = task;
      this.tags = tags;
    }

    @Override
    @JdkHidden
    public void run() {
      HiptraceTagStack stack = HiptraceTagStack.current();
      stack.beginTask(tags);
      try {
        task.run();
      } finally {
        stack.endTask();
      }
    }
  }
}
