package dev.hiptrace.replay.findings;

import dev.hiptrace.replay.idle.Activities;
import dev.hiptrace.replay.idle.Cause;

/** What to do about an idle GPU. The activity is that of most of the time, or empty. */
final class IdleAdvice {
  /** For time that went into the very call of a framework which launched the work. */
  static final String INSIDE_FRAMEWORK =
      "The framework's own work on the CPU takes longer than its kernels. Use larger batches, its fused operators, or its way to capture a graph.";

  private IdleAdvice() {}

  static String of(Cause cause, String activity) {
    return switch (cause) {
      case GC -> "Allocate less, queue more work ahead, or use a concurrent collector such as ZGC.";
      case SAFEPOINT -> "Find the VM operation in the timeline, or with -Xlog:safepoint.";
      case LOCK -> "Launch outside the lock, or hold it for less time in other threads.";
      case SYNC ->
          "Give each GPU its next work before waiting, and wait for an event rather than for everything.";
      case RUNTIME -> "Move those calls out of the loop, or queue work before making them.";
      case HOST -> ofHost(activity);
    };
  }

  private static String ofHost(String activity) {
    return switch (activity) {
      case Activities.SLEEPING ->
          "Remove the sleep, wait for the thing itself rather than for a time, or queue the next work first.";
      case Activities.IO -> "Read ahead on another thread, or queue the next work before the I/O.";
      case Activities.WAITING ->
          "Speed up what the thread waits for, give that more threads, or start it earlier. A server that waits for requests needs no fix.";
      case Activities.NATIVE ->
          "Keep that call's result if it is always the same, make the call on another thread, or queue the next work first.";
      default -> "Queue the next work before that code runs, or run it on another thread.";
    };
  }

  static String inFramework(Cause cause, String activity) {
    return switch (cause) {
      case SYNC ->
          "Read results on the host later or less often, so that the next work is queued first.";
      case RUNTIME ->
          "Reuse models, sessions and arrays from step to step, and keep their shapes the same.";
      case HOST ->
          switch (activity) {
            case "" ->
                "The time went to the code before this line, or to the framework's work on the CPU. Prepare the next batch on another thread, or use larger batches.";
            case Activities.COMPUTING, Activities.NATIVE ->
                "Prepare the next batch on another thread, or use larger batches.";
            default -> ofHost(activity);
          };
      case GC, SAFEPOINT, LOCK -> of(cause, activity);
    };
  }
}
