package dev.hiptrace.replay.summary;

import dev.hiptrace.replay.idle.IdleTime;
import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.measure.BusyTime;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Idle time and the time that feeding threads waited for locks, over the JVMs that have samples.
 */
final class ByHostStack {
  private final StackSums idle = new StackSums();
  private final StackSums meanwhile = new StackSums();
  private final StackSums locks = new StackSums();
  private long feedersNs;
  private boolean any;

  /** Takes two passes. {@code busy} must have all ops, also those that a filter hides. */
  void add(Jvm jvm, Map<Integer, BusyTime> busy) {
    IdleTime time = IdleTime.of(jvm, busy);
    idle.add(jvm, time.stacks());
    meanwhile.add(jvm, time.meanwhile());
    locks.add(jvm, time.lockWaits(), time::threadsWaitingAt);
    feedersNs += time.feedersNs();
    any = true;
  }

  Summary.@Nullable Idle idle() {
    return any ? new Summary.Idle(idle.totalNs(), idle.rows(), meanwhile.rows()) : null;
  }

  Summary.@Nullable Locks locks() {
    return any ? new Summary.Locks(locks.totalNs(), feedersNs, locks.rows()) : null;
  }
}
