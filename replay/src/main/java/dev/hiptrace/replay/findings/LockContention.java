package dev.hiptrace.replay.findings;

import dev.hiptrace.replay.idle.IdleStack;
import dev.hiptrace.replay.idle.IdleTime;
import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.text.Units;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A line at which the threads that feed a GPU wait long for a lock, even if the GPU stays busy. */
final class LockContention {
  private static final long MIN_NS = 100_000_000;
  private static final double MIN_SHARE = 0.1;

  private final IdleTime idle;
  private final String line;
  private final List<IdleStack> stacks;
  private final long waitedNs;

  private LockContention(IdleTime idle, String line, List<IdleStack> stacks) {
    this.idle = idle;
    this.line = line;
    this.stacks = stacks;
    waitedNs = stacks.stream().mapToLong(IdleStack::ns).sum();
  }

  /** The notable ones, by their lines. */
  static Map<String, LockContention> of(Jvm jvm, IdleTime idle) {
    Map<String, List<IdleStack>> byLine = new LinkedHashMap<>();
    for (IdleStack stack : idle.lockWaits()) {
      byLine.computeIfAbsent(stack.line(jvm), unused -> new ArrayList<>()).add(stack);
    }
    Map<String, LockContention> notable = new LinkedHashMap<>();
    byLine.forEach(
        (line, stacks) -> {
          LockContention lock = new LockContention(idle, line, stacks);
          if (lock.waitedNs >= Math.max(MIN_NS, MIN_SHARE * (double) idle.activeNs())) {
            notable.put(line, lock);
          }
        });
    return notable;
  }

  String sentence() {
    return "%s spent %s %s at %s, which is %s of the time of all threads that feed a GPU."
        .formatted(
            Units.count(idle.threadsWaitingAt(stacks), "thread"),
            Units.time(waitedNs),
            stacks.get(0).activity(),
            line,
            Units.percent((double) waitedNs / (double) idle.feedersNs()));
  }

  /** The threads wait side by side, so what can be saved is one thread's part. */
  Problem problem(Jvm jvm) {
    int threads = idle.threadsWaitingAt(stacks);
    return new Sites.Site<>(
            jvm, line, stacks.get(0).origin().path(), false, "", threads, waitedNs / threads, 0)
        .aboutTime(
            "lock-wait",
            "Threads that feed a GPU wait for a lock",
            sentence() + " At stake is one thread's part of that, if their work can overlap.",
            "Wait for the GPU outside the lock, and give each thread its own stream and buffers.")
        .inFramework(
            "Give each thread its own session or predictor, or gather the threads' inputs into one batch.");
  }
}
