package dev.hiptrace.replay.instances;

import dev.hiptrace.replay.idle.Owners;
import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.job.Records;
import dev.hiptrace.replay.job.Selection;
import dev.hiptrace.replay.measure.Durations;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.ContextSpan;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.HostSample;
import dev.hiptrace.trace.ThreadRecord;
import dev.hiptrace.trace.TimedRange;
import dev.hiptrace.trace.UnfinishedCall;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.TreeSet;

/**
 * The first pass: finds each instance's begin and end, and keeps only their statistics and the
 * slowest. Records come roughly in order of time, so the instance that was seen longest ago is
 * taken to be over when room is needed.
 */
final class Census {
  private static final int MAX_OPEN = 200_000;
  private static final int MAX_KEYS = 20;

  /** One delay makes all the ranges around it slow, and only the outermost is listed. */
  private static final int CANDIDATES_PER_ROW = 16;

  /** Of equally slow instances, the earlier stays. */
  private static final Comparator<Instance> QUICKEST_FIRST =
      Comparator.comparingLong(Instance::durationNs)
          .thenComparingLong(instance -> -instance.jvm.align(instance.beginNs));

  final Kinds kinds;
  final Values values;
  final Durations times;

  /** What each JVM's second pass needs to know beforehand. */
  final Map<Jvm, Owners> owners = new HashMap<>();

  final Set<Jvm> sampled = new HashSet<>();

  /** Some of the contexts' keys, as a hint. */
  final Set<String> keys = new TreeSet<>();

  private final By by;
  private final boolean automaticRanges;
  private final int maxSlowest;
  private final Queue<Instance> slowest = new PriorityQueue<>(QUICKEST_FIRST);
  private final Map<Object, Instance> open = new LinkedHashMap<>(16, 0.75f, true);
  private boolean foundAny;

  Census(By by, boolean automaticRanges, int maxSlowest) {
    this.by = by;
    this.automaticRanges = automaticRanges;
    this.maxSlowest = maxSlowest;
    Durations.Budget budget = new Durations.Budget();
    kinds = new Kinds(budget);
    values = new Values(by, budget);
    times = new Durations(new Durations.Budget());
  }

  void read(Jvm jvm) {
    Selection selection = jvm.selection();
    Owners ofJvm = new Owners(jvm.attribution());
    jvm.read(
        record -> {
          if (record instanceof HostSample) {
            sampled.add(jvm);
          } else if (record instanceof ThreadRecord caused && Instance.hasTime(caused)) {
            if (by.sort() == By.Sort.RANGE && record instanceof ApiCall) {
              ofJvm.observe(caused);
            }
            if (!foundAny && keys.size() < MAX_KEYS) {
              keys.addAll(caused.context().keySet());
            }
            if (counts(caused) && selection.includes(caused)) {
              add(jvm, caused);
            }
          }
        });
    open.values().forEach(this::finish);
    open.clear();
    if (jvm.workers().any()) {
      owners.put(jvm, ofJvm);
    }
  }

  private boolean counts(ThreadRecord record) {
    if (by.sort() == By.Sort.RANGE) {
      return record instanceof TimedRange range && range.automatic() == automaticRanges;
    }
    return record instanceof ApiCall
        || (record instanceof GpuOp op && Records.isWork(op))
        || record instanceof ContextSpan
        || record instanceof UnfinishedCall;
  }

  private void add(Jvm jvm, ThreadRecord record) {
    Object tie = by.tieOf(record);
    if (tie == null) {
      return;
    }
    foundAny = true;
    if (record instanceof TimedRange range) {
      Instance run = new Instance(jvm, tie, range.name());
      run.extend(range.beginNs(), Records.endNs(range));
      finish(run);
      return;
    }
    Instance instance = open.get(tie);
    if (instance == null) {
      makeRoom();
      instance = new Instance(jvm, tie, by.isTag() ? tie.toString() : Records.threadName(record));
      open.put(tie, instance);
    }
    instance.extend(Instance.causedNs(record), Instance.endNs(jvm, record));
    if (record instanceof GpuOp op) {
      instance.ops++;
      instance.opsNs += Records.occupiesGpu(op) ? Records.durationNs(op) : 0;
    } else if (record instanceof ContextSpan span && by.isTag()) {
      values.add(tie, span);
    }
  }

  private void makeRoom() {
    if (open.size() == MAX_OPEN) {
      Iterator<Instance> eldest = open.values().iterator();
      finish(eldest.next());
      eldest.remove();
    }
  }

  private void finish(Instance instance) {
    times.add(instance.durationNs());
    kinds.add(kindName(instance), instance);
    if (by.isTag()) {
      values.add(instance);
    }
    int candidates = CANDIDATES_PER_ROW * maxSlowest;
    if (slowest.size() < candidates || QUICKEST_FIRST.compare(instance, slowest.element()) > 0) {
      slowest.add(instance);
    }
    if (slowest.size() > candidates) {
      slowest.remove();
    }
  }

  private String kindName(Instance instance) {
    return by.isTag() ? by.key() : instance.name;
  }

  Kind kindOf(Instance instance) {
    return kinds.of(kindName(instance));
  }

  List<Instance> slowest() {
    List<Instance> listed = new ArrayList<>();
    for (Instance next : slowest.stream().sorted(QUICKEST_FIRST.reversed()).toList()) {
      if (listed.size() < maxSlowest && listed.stream().noneMatch(one -> one.isFilledBy(next))) {
        listed.add(next);
      }
    }
    return listed;
  }
}
