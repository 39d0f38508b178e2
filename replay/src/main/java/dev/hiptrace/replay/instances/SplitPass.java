package dev.hiptrace.replay.instances;

import static java.util.Objects.requireNonNull;

import dev.hiptrace.replay.idle.Owners;
import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.job.Origin;
import dev.hiptrace.replay.job.Records;
import dev.hiptrace.trace.ContextSpan;
import dev.hiptrace.trace.JvmPause;
import dev.hiptrace.trace.ThreadRecord;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The second pass over a JVM: hands each record to those chosen instances that it belongs to. */
final class SplitPass {
  private final By by;
  private final List<Split> splits;
  private final @Nullable Owners owners;

  /** For each tie, the splits that are under way from each time until the next. */
  private final Map<Object, NavigableMap<Long, List<Split>>> byTie = new HashMap<>();

  /** {@code owners} is null if the JVM has no native workers. */
  SplitPass(By by, List<Split> splits, @Nullable Owners owners) {
    this.by = by;
    this.splits = splits;
    this.owners = by.sort() == By.Sort.RANGE ? owners : null;
    splits.forEach(this::index);
  }

  private void index(Split split) {
    Instance instance = split.instance;
    NavigableMap<Long, List<Split>> steps =
        byTie.computeIfAbsent(
            instance.tie, unused -> new TreeMap<>(Map.of(Long.MIN_VALUE, new ArrayList<>())));
    for (long edgeNs : List.of(instance.beginNs, instance.endNs + 1)) {
      steps.put(edgeNs, new ArrayList<>(underWay(steps, edgeNs)));
    }
    steps.subMap(instance.beginNs, instance.endNs + 1).values().forEach(step -> step.add(split));
  }

  private static List<Split> underWay(NavigableMap<Long, List<Split>> steps, long timeNs) {
    return requireNonNull(steps.floorEntry(timeNs)).getValue();
  }

  /**
   * Filters choose instances. To leave out some of an instance's records would split it wrongly.
   */
  void read(Jvm jvm) {
    jvm.read(
        record -> {
          if (record instanceof ThreadRecord caused && Instance.hasTime(caused)) {
            hand(jvm, caused, by.tieOf(caused));
            if (owners != null && caused.forWaitingThread()) {
              long owner = owners.threadOf(Origin.ofCall(caused), caused.threadId());
              hand(jvm, caused, owner == caused.threadId() ? null : Long.valueOf(owner));
            }
          } else if (record instanceof JvmPause pause && pause.cause() == JvmPause.Cause.GC) {
            splits.forEach(split -> split.add(pause));
          }
        });
  }

  private void hand(Jvm jvm, ThreadRecord record, @Nullable Object tie) {
    NavigableMap<Long, List<Split>> steps = byTie.get(tie);
    if (steps != null) {
      long timeNs = Math.max(jvm.trace().startNs(), Instance.causedNs(record));
      boolean isSpan = record instanceof ContextSpan && by.isTag();
      (isSpan ? overlapping(steps, record) : underWay(steps, timeNs))
          .forEach(split -> split.add(record));
    }
  }

  /** A span begins before its instance if a filter has hidden it from the first pass. */
  private static Collection<Split> overlapping(
      NavigableMap<Long, List<Split>> steps, ThreadRecord span) {
    Set<Split> found = new HashSet<>(underWay(steps, span.beginNs()));
    steps.subMap(span.beginNs(), Records.endNs(span)).values().forEach(found::addAll);
    return found;
  }
}
