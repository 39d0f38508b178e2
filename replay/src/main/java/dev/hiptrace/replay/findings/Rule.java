package dev.hiptrace.replay.findings;

import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.GpuOp;
import java.util.List;

/** Looks for one kind of fault in one JVM's records. A new rule is listed in {@link Findings}. */
interface Rule {
  /** A thread's calls come in order. */
  default void observe(ApiCall call) {}

  default void observe(GpuOp op) {}

  /** Called once, after the last record. */
  List<Problem> conclude(Jvm jvm);
}
