package dev.hiptrace.replay.live;

import com.carrotsearch.hppc.LongHashSet;
import com.carrotsearch.hppc.LongLongHashMap;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.GpuOp;

/**
 * The launches whose ops have not come yet. A runtime reports an op only at its end, so without
 * these a long kernel would look like an idle GPU.
 */
final class PendingLaunches {
  private static final int MAX_IDS = 1 << 16;

  private final LongLongHashMap beginsById = new LongLongHashMap();

  /** An op can be read before its call, which another thread wrote. */
  private LongHashSet earlyOps = new LongHashSet();

  private LongHashSet olderEarlyOps = new LongHashSet();

  void add(ApiCall call) {
    long id = call.correlationId();
    if (call.awaitsOp()
        && !earlyOps.remove(id)
        && !olderEarlyOps.remove(id)
        && beginsById.size() < MAX_IDS) {
      beginsById.put(id, call.beginNs());
    }
  }

  void add(GpuOp op) {
    long id = op.correlationId().orElse(0);
    if (beginsById.remove(id) == 0 && earlyOps.add(id) && earlyOps.size() == MAX_IDS) {
      olderEarlyOps = earlyOps;
      earlyOps = new LongHashSet();
    }
  }

  /** After a loss, their ops may never come. */
  void forget() {
    beginsById.clear();
  }

  boolean anyBeganBefore(long timeNs) {
    for (var beginNs : beginsById.values()) {
      if (beginNs.value < timeNs) {
        return true;
      }
    }
    return false;
  }
}
