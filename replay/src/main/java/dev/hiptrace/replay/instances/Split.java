package dev.hiptrace.replay.instances;

import dev.hiptrace.replay.idle.Activities;
import dev.hiptrace.replay.job.Records;
import dev.hiptrace.replay.measure.TimeSet;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.ContextSpan;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.HostSample;
import dev.hiptrace.trace.JvmPause;
import dev.hiptrace.trace.ThreadRecord;
import dev.hiptrace.trace.UnfinishedCall;
import java.util.EnumMap;
import java.util.Map;

/** Divides one instance's time into parts, from its records in any order. */
final class Split {
  /** The sets below, and two more while the parts are worked out. */
  static final int TIME_SETS = 8;

  final Instance instance;
  final Clues clues;

  long ops;
  long opsNs;

  private final int instants;
  private final TimeSet running;
  private final TimeSet waiting;
  private final TimeSet collecting;
  private final TimeSet locked;

  /** When some thread had its context or id. */
  private final TimeSet onThread;

  /** From an op's launch to its start. */
  private final TimeSet queued;

  private boolean hasSpans;

  Split(Instance instance, int instants, int maxClues) {
    this.instance = instance;
    this.instants = instants;
    clues = new Clues(instance.jvm, maxClues);
    running = newSet();
    waiting = newSet();
    collecting = newSet();
    locked = newSet();
    onThread = newSet();
    queued = newSet();
  }

  private TimeSet newSet() {
    return new TimeSet(instance.beginNs, instance.endNs, instants);
  }

  void add(JvmPause collection) {
    collecting.add(collection.beginNs(), Records.endNs(collection));
  }

  void add(ThreadRecord record) {
    long beginNs = record.beginNs();
    long endNs = Instance.endNs(instance.jvm, record);
    if (record instanceof GpuOp op && Records.isWork(op)) {
      ops++;
      queued.add(Instance.causedNs(op), endNs);
      if (Records.occupiesGpu(op)) {
        opsNs += Records.durationNs(op);
        running.add(beginNs, endNs);
      }
    } else if (record instanceof HostSample sample) {
      beginNs -= Math.max(0, Math.min(sample.weightNs(), beginNs - instance.beginNs));
      if (Activities.isLockWait(sample.state())) {
        locked.add(beginNs, endNs);
      }
    } else if (record instanceof ContextSpan) {
      hasSpans = true;
      onThread.add(beginNs, endNs);
    } else if (record instanceof ApiCall || record instanceof UnfinishedCall) {
      (waitsForGpu(record) ? waiting : onThread).add(beginNs, endNs);
    }
    long insideNs = Math.min(endNs, instance.endNs) - Math.max(beginNs, instance.beginNs);
    if (insideNs > 0) {
      clues.add(record, insideNs);
    }
  }

  /** The trace does not say what a call does that never returned, but most such calls wait. */
  static boolean waitsForGpu(ThreadRecord record) {
    return record instanceof ApiCall call
        ? call.category() == ApiCall.Category.SYNC
            || (call.category() == ApiCall.Category.COPY && call.awaitsOp() && !call.isAsync())
        : record instanceof UnfinishedCall;
  }

  /**
   * They add up to the instance's duration.
   *
   * @param isTag whether there can be times in which no thread works for the instance
   */
  Map<Part, Long> partsNs(boolean isTag) {
    TimeSet whole = newSet();
    whole.add(instance.beginNs, instance.endNs);
    TimeSet taken = newSet();
    Map<Part, Long> parts = new EnumMap<>(Part.class);
    TimeSet host = isTag && hasSpans ? onThread : whole;
    locked.retainAll(host);
    parts.put(Part.GPU, take(running, taken));
    parts.put(Part.WAITING_FOR_GPU, take(waiting, taken));
    parts.put(Part.GC, take(collecting, taken));
    parts.put(Part.LOCKS, take(locked, taken));
    taken.addAll(host);
    parts.merge(Part.WAITING_FOR_GPU, take(queued, taken), Long::sum);
    parts.put(Part.BETWEEN, take(whole, taken));
    long othersNs = parts.values().stream().mapToLong(Long::longValue).sum();
    parts.put(Part.HOST, instance.durationNs() - othersNs);
    return parts;
  }

  private static long take(TimeSet part, TimeSet taken) {
    long beforeNs = taken.totalNs();
    taken.addAll(part);
    return taken.totalNs() - beforeNs;
  }
}
