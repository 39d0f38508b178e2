package dev.hiptrace.replay.findings;

import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.Migration;
import java.util.List;

/**
 * Looks for one kind of fault in one JVM's records. A new rule is listed in {@link Findings}, and
 * its id in {@link RuleNeeds}.
 */
interface Rule {
  /** A thread's calls come in order. */
  default void observe(ApiCall call) {}

  default void observe(GpuOp op) {}

  default void observe(Migration migration) {}

  /**
   * A record that the filter leaves out. It is at no finding's line, but may answer or explain a
   * record that is, as a free on another thread does.
   */
  default void observeOther(ApiCall call) {}

  default void observeOther(GpuOp op) {}

  /** Called once, after the last record. */
  List<Problem> conclude(Jvm jvm);
}
