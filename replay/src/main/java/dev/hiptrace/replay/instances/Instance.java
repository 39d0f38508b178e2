package dev.hiptrace.replay.instances;

import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.job.Records;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.ThreadRecord;
import dev.hiptrace.trace.UnfinishedCall;

/** One request, task, thread or run of a range in one JVM. Times are on its trace's clock. */
final class Instance {
  private static final double NEARLY_ALL = 0.95;

  final Jvm jvm;

  /** See {@link By#tieOf}. */
  final Object tie;

  final String name;
  long beginNs = Long.MAX_VALUE;
  long endNs = Long.MIN_VALUE;
  long ops;
  long opsNs;

  Instance(Jvm jvm, Object tie, String name) {
    this.jvm = jvm;
    this.tie = tie;
    this.name = name;
  }

  /** What was open before the trace began counts only from then on. */
  void extend(long fromNs, long toNs) {
    long startNs = jvm.trace().startNs();
    beginNs = Math.min(beginNs, Math.max(fromNs, startNs));
    endNs = Math.max(endNs, Math.max(Math.max(fromNs, toNs), startNs));
  }

  long durationNs() {
    return Math.max(0, endNs - beginNs);
  }

  /** Whether another is nested in this one, and takes nearly all of its time. */
  boolean isFilledBy(Instance inner) {
    return jvm.equals(inner.jvm)
        && tie.equals(inner.tie)
        && beginNs <= inner.beginNs
        && inner.endNs <= endNs
        && (double) inner.durationNs() >= NEARLY_ALL * (double) durationNs();
  }

  /** A later time is damage, and sums with it would overflow. */
  static boolean hasTime(ThreadRecord record) {
    return Records.isTimed(record) && record.beginNs() < Long.MAX_VALUE / 2;
  }

  /** When the record's thread made it; for an op, that is the time of its launch. */
  static long causedNs(ThreadRecord record) {
    return record instanceof GpuOp op
        ? Math.min(op.beginNs(), op.callBeginNs().orElse(op.beginNs()))
        : record.beginNs();
  }

  /** A call that never returned lasted until the process died. */
  static long endNs(Jvm jvm, ThreadRecord record) {
    return record instanceof UnfinishedCall ? jvm.trace().endNs() : Records.endNs(record);
  }
}
