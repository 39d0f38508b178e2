package dev.hiptrace.replay.findings;

import dev.hiptrace.replay.idle.IdleStack;
import dev.hiptrace.replay.idle.IdleTime;
import dev.hiptrace.replay.idle.Waiters;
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

  /** With fewer, the threads waited just once, as for something that is made at its first use. */
  private static final int MIN_LAUNCHES = 5;

  private final String line;
  private final List<IdleStack> stacks;
  private final Waiters waiters;

  private LockContention(String line, List<IdleStack> stacks, Waiters waiters) {
    this.line = line;
    this.stacks = stacks;
    this.waiters = waiters;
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
          long waitedNs = stacks.stream().mapToLong(IdleStack::ns).sum();
          if (waitedNs >= Math.max(MIN_NS, MIN_SHARE * (double) idle.activeNs())) {
            Waiters waiters = idle.waitersAt(stacks);
            if (waiters.launches() >= MIN_LAUNCHES) {
              notable.put(line, new LockContention(line, stacks, waiters));
            }
          }
        });
    return notable;
  }

  String sentence() {
    return "%s spent %s %s at %s, which is %s of %s time."
        .formatted(
            Units.count(waiters.threads(), "thread"),
            Units.time(waiters.waitedNs()),
            stacks.get(0).activity(),
            line,
            Units.percent(waiters.share()),
            waiters.threads() == 1 ? "its" : "their");
  }

  Problem problem(Jvm jvm) {
    return new Sites.Site<>(
            jvm,
            line,
            stacks.get(0).origin().path(),
            false,
            "",
            waiters.threads(),
            waiters.delayNs(),
            0)
        .aboutTime(
            "lock-wait",
            "Threads that feed a GPU wait for a lock",
            sentence() + " The time at stake is saved only if their work can overlap.",
            "Wait for the GPU outside the lock, and give each thread its own stream and buffers.")
        .inFramework(
            "Give each thread its own session or predictor, or gather the threads' inputs into one batch.");
  }
}
