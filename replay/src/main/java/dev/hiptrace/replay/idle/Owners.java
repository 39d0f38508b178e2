package dev.hiptrace.replay.idle;

import dev.hiptrace.replay.job.Attribution;
import dev.hiptrace.replay.job.Origin;
import dev.hiptrace.trace.JavaPath;
import dev.hiptrace.trace.ThreadRecord;
import java.util.HashMap;
import java.util.Map;

/**
 * Finds the Java thread that a native worker's record was made for. The record has that thread's
 * path and not its id, so this goes by the method with which the path begins.
 */
public final class Owners {
  /** No thread has this id. */
  private static final long SEVERAL = Long.MIN_VALUE;

  private final Attribution attribution;
  private final Map<JavaPath, String> entries = new HashMap<>();
  private final Map<String, Long> threadsByEntry = new HashMap<>();

  public Owners(Attribution attribution) {
    this.attribution = attribution;
  }

  public void observe(ThreadRecord record) {
    if (!record.forWaitingThread() && record.path().isPresent()) {
      threadsByEntry.merge(
          entryOf(record.path().get()),
          record.threadId(),
          (one, other) -> one.equals(other) ? one : SEVERAL);
    }
  }

  /** The record's own thread, unless it is a worker and only one Java thread fits. */
  public long threadOf(Origin origin, long ownThreadId) {
    if (!origin.isWorker() || origin.path() == null) {
      return ownThreadId;
    }
    long owner = threadsByEntry.getOrDefault(entryOf(origin.path()), SEVERAL);
    return owner == SEVERAL ? ownThreadId : owner;
  }

  private String entryOf(JavaPath path) {
    return entries.computeIfAbsent(path, unused -> attribution.withoutJdk(path).get(0).method());
  }
}
