package dev.hiptrace.replay.idle;

import com.carrotsearch.hppc.LongHashSet;
import com.carrotsearch.hppc.LongLongHashMap;
import com.carrotsearch.hppc.cursors.LongCursor;
import dev.hiptrace.replay.measure.BusyTime;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.HostSample;
import dev.hiptrace.trace.JavaPath;
import dev.hiptrace.trace.ThreadRecord;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The time that threads which feed a GPU waited for locks. A thread may wait before its first call,
 * so one pass finds those threads and the next one their waits.
 */
final class LockWaits {
  private static final int MAX_PATHS = 20_000;
  private static final int MAX_THREADS = 375_000;

  /** Who waited at one stack, and from when to when. */
  private static final class Place {
    final LongHashSet threads = new LongHashSet();
    long firstNs = Long.MAX_VALUE;
    long lastNs = Long.MIN_VALUE;
  }

  private final SampleSums.Room room;
  private final boolean hasWorkers;
  private final LongLongHashMap lastCallsNs = new LongLongHashMap();
  private final SampleSums sums = new SampleSums();
  private final LongLongHashMap feedersNs = new LongLongHashMap();
  private final Map<@Nullable JavaPath, Place> places = new HashMap<>();
  private final LaunchTimes launches = new LaunchTimes();
  private final BusyTime waiting = new BusyTime();
  private int threadsKept;
  private long allFeedersNs;

  LockWaits(SampleSums.Room room, boolean hasWorkers) {
    this.room = room;
    this.hasWorkers = hasWorkers;
  }

  /** The first pass. */
  void observe(ThreadRecord record) {
    if (record instanceof ApiCall || record instanceof GpuOp) {
      long id = record.threadId();
      long beginNs =
          record instanceof GpuOp op ? op.callBeginNs().orElse(op.beginNs()) : record.beginNs();
      if (record instanceof GpuOp) {
        launches.add(beginNs);
      }
      if (lastCallsNs.size() < MAX_THREADS || lastCallsNs.containsKey(id)) {
        lastCallsNs.put(id, Math.max(lastCallsNs.get(id), beginNs));
      }
    }
  }

  /** What a thread does after its last call holds up no GPU, unless workers may call for it. */
  private boolean feeds(HostSample sample) {
    long id = sample.threadId();
    return lastCallsNs.containsKey(id)
        ? hasWorkers || sample.beginNs() <= lastCallsNs.get(id)
        : sample.feedsGpu();
  }

  /** The second pass. */
  void add(HostSample sample) {
    if (!feeds(sample)) {
      return;
    }
    long weightNs = SampleSums.weightNs(sample);
    if (feedersNs.size() < MAX_THREADS || feedersNs.containsKey(sample.threadId())) {
      feedersNs.addTo(sample.threadId(), weightNs);
    }
    allFeedersNs += weightNs;
    if (Activities.isLockWait(sample.state())) {
      sums.add(sample, room);
      waiting.add(sample.beginNs() - weightNs, sample.beginNs());
      notePlace(sample);
    }
  }

  private void notePlace(HostSample sample) {
    JavaPath path = sample.path().orElse(null);
    if (places.size() < MAX_PATHS || places.containsKey(path)) {
      Place place = places.computeIfAbsent(path, unused -> new Place());
      place.firstNs = Math.min(place.firstNs, sample.beginNs() - SampleSums.weightNs(sample));
      place.lastNs = Math.max(place.lastNs, sample.beginNs());
      threadsKept += threadsKept < MAX_THREADS && place.threads.add(sample.threadId()) ? 1 : 0;
    }
  }

  boolean ranOut() {
    return Math.max(lastCallsNs.size(), threadsKept) >= MAX_THREADS || places.size() >= MAX_PATHS;
  }

  List<IdleStack> stacks() {
    return IdleStack.sum(sums.stacks(1));
  }

  long feedersNs() {
    return allFeedersNs;
  }

  private Place merge(List<IdleStack> stacks) {
    Place all = new Place();
    for (IdleStack stack : stacks) {
      Place place = places.getOrDefault(stack.origin().path(), new Place());
      all.threads.addAll(place.threads);
      all.firstNs = Math.min(all.firstNs, place.firstNs);
      all.lastNs = Math.max(all.lastNs, place.lastNs);
    }
    return all;
  }

  int threadsAt(List<IdleStack> stacks) {
    return Math.max(1, merge(stacks).threads.size());
  }

  Waiters waitersAt(List<IdleStack> stacks) {
    Place all = merge(stacks);
    long theirNs = 0;
    for (LongCursor thread : all.threads) {
      theirNs += feedersNs.get(thread.value);
    }
    long waitedNs = stacks.stream().mapToLong(IdleStack::ns).sum();
    int count = Math.max(1, all.threads.size());
    double share = (double) waitedNs / (double) Math.max(1, Math.max(waitedNs, theirNs));
    // Threads that live side by side would each save their own wait. Threads that follow one
    // another would save their share of the time for which there is a queue.
    long delayNs = Math.max(waitedNs / count, Math.round(share * (double) waiting.busyNs()));
    return new Waiters(
        count,
        waitedNs,
        share,
        Math.min(waitedNs, delayNs),
        launches.between(all.firstNs, all.lastNs));
  }
}
