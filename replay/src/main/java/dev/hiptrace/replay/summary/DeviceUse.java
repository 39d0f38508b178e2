package dev.hiptrace.replay.summary;

import dev.hiptrace.replay.job.Gpus;
import org.jspecify.annotations.Nullable;

/**
 * What one process did on one GPU.
 *
 * @param firstNs when its first op began, on the job's clock
 * @param idleNs null where the trace cannot tell
 */
record DeviceUse(
    Gpus.View view,
    long ops,
    long firstNs,
    long lastNs,
    long busyNs,
    @Nullable Long idleNs,
    long peakBytes) {

  boolean hasTimedOps() {
    return firstNs <= lastNs;
  }

  /** Whether all the time from its first op to its last is known to be busy or idle. */
  boolean isGapless() {
    return idleNs != null && (!hasTimedOps() || busyNs + idleNs == lastNs - firstNs);
  }
}
