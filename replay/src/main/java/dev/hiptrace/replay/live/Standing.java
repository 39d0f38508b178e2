package dev.hiptrace.replay.live;

import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.trace.Lost;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * How one process is doing, and what it did in some time.
 *
 * @param spanNs how long that time is
 * @param partial whether the GPUs may have done more in it than the figures say
 * @param heldBytes by device, as {@code uses} is; null if the trace cannot tell
 * @param losses since the trace began
 */
record Standing(
    Jvm jvm,
    State state,
    long spanNs,
    boolean partial,
    Cost calls,
    Map<Integer, Tally.Use> uses,
    @Nullable Map<Integer, Long> heldBytes,
    List<Lost> losses) {
  enum State {
    /** The agent has written no record yet. */
    STARTING,
    RUNNING,
    PAUSED,
    /** The process is there, but the agent has given no sign of life. */
    SILENT,
    FINISHED,
    DIED;

    boolean hasEnded() {
      return this == FINISHED || this == DIED;
    }
  }

  /** The devices that the process has used. */
  SortedSet<Integer> devices() {
    SortedSet<Integer> devices = new TreeSet<>(uses.keySet());
    if (heldBytes != null) {
      devices.addAll(heldBytes.keySet());
    }
    return devices;
  }

  Tally.Use use(int device) {
    return uses.getOrDefault(device, Tally.Use.NONE);
  }

  @Nullable Long held(int device) {
    return heldBytes == null ? null : heldBytes.getOrDefault(device, 0L);
  }
}
