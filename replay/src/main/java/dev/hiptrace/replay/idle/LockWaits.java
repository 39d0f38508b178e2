package dev.hiptrace.replay.idle;

import com.carrotsearch.hppc.LongHashSet;
import dev.hiptrace.trace.HostSample;
import dev.hiptrace.trace.JavaPath;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The time that threads waited for locks, and which threads those were. */
final class LockWaits {
  private static final int MAX_PATHS = 20_000;
  private static final int MAX_THREADS = 1 << 20;

  private final SampleSums sums = new SampleSums();
  private final Map<@Nullable JavaPath, LongHashSet> threads = new HashMap<>();
  private int threadsKept;

  void add(HostSample sample, SampleSums.Room room) {
    sums.add(sample, room);
    JavaPath path = sample.path().orElse(null);
    if (threadsKept < MAX_THREADS && (threads.size() < MAX_PATHS || threads.containsKey(path))) {
      boolean isNew =
          threads.computeIfAbsent(path, unused -> new LongHashSet()).add(sample.threadId());
      threadsKept += isNew ? 1 : 0;
    }
  }

  List<IdleStack> stacks() {
    return IdleStack.sum(sums.stacks(1));
  }

  int threadsAt(List<IdleStack> stacks) {
    LongHashSet all = new LongHashSet();
    for (IdleStack stack : stacks) {
      all.addAll(threads.getOrDefault(stack.origin().path(), new LongHashSet()));
    }
    return Math.max(1, all.size());
  }
}
