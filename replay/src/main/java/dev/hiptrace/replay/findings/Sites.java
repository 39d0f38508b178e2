package dev.hiptrace.replay.findings;

import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.job.Origin;
import dev.hiptrace.trace.Frame;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.JavaPath;
import dev.hiptrace.trace.ThreadRecord;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A rule's evidence, gathered by path and then merged by Java caller. */
final class Sites<K> {
  /** Further paths share one site with no path. */
  private static final int MAX_SITES = 100_000;

  /**
   * The evidence for one caller and one value of the rule's own key.
   *
   * @param byWorker whether some of it is a native worker's
   */
  record Site<K>(
      Jvm jvm,
      String caller,
      @Nullable JavaPath path,
      boolean byWorker,
      K key,
      long count,
      long timeNs,
      long bytes) {
    Problem aboutTime(String rule, String title, String evidence, String advice) {
      return new Problem(this, rule, title, evidence, advice).savingNs(timeNs);
    }

    Problem aboutMemory(String rule, String title, String evidence, String advice) {
      return new Problem(this, rule, title, evidence, advice).holdingBytes(bytes);
    }

    List<String> frames() {
      return path == null
          ? List.of()
          : jvm.attribution().withoutJdk(path).stream().map(Frame::toString).toList();
    }

    boolean isFrameworks() {
      return path != null && jvm.attribution().endsInFramework(path);
    }

    <L> Site<L> withKey(L otherKey) {
      return new Site<>(jvm, caller, path, byWorker, otherKey, count, timeNs, bytes);
    }

    /** Keeps this site's caller and path. */
    Site<K> plus(Site<K> other) {
      return new Site<>(
          jvm,
          caller,
          path,
          byWorker || other.byWorker,
          key,
          count + other.count,
          timeNs + other.timeNs,
          bytes + other.bytes);
    }
  }

  private record Place<K>(Origin origin, K key) {}

  private static final class Sum {
    final SteadySum records = new SteadySum();
    long count;
    long timeNs;
    long bytes;
  }

  private final Map<Place<K>, Sum> sums = new LinkedHashMap<>();

  /** A kernel in a graph is changed at the line that captured it. */
  static Origin originOf(Jvm jvm, GpuOp kernel) {
    Origin origin = jvm.attribution().originOf(kernel);
    return origin.capturePath() == null
        ? origin
        : new Origin(origin.capturePath(), Origin.Link.OWN_THREAD, null);
  }

  /** A path's first record counts without the runtime's set-up. */
  void add(ThreadRecord record, K key, long timeNs, long bytes) {
    addRecord(Origin.ofCall(record), key, record.beginNs(), timeNs, bytes);
  }

  void addRecord(Origin origin, K key, long beginNs, long timeNs, long bytes) {
    Sum sum = sum(origin, key);
    sum.records.add(beginNs, timeNs);
    sum.bytes += bytes;
  }

  void add(Origin origin, K key, long count, long timeNs, long bytes) {
    Sum sum = sum(origin, key);
    sum.count += count;
    sum.timeNs += timeNs;
    sum.bytes += bytes;
  }

  private Sum sum(Origin origin, K key) {
    Sum sum = sums.get(new Place<>(origin, key));
    return sum != null
        ? sum
        : sums.computeIfAbsent(
            new Place<>(sums.size() < MAX_SITES ? origin : Origin.UNKNOWN, key),
            unused -> new Sum());
  }

  /** Costliest first. */
  List<Site<K>> byCaller(Jvm jvm) {
    if (sums.size() > MAX_SITES) {
      jvm.coverage()
          .noteLimit("There were too many paths to tell apart: some findings name no caller.");
    }
    Comparator<Site<K>> costliestFirst =
        Comparator.<Site<K>>comparingLong(Site::timeNs).thenComparingLong(Site::bytes).reversed();
    Map<List<Object>, Site<K>> merged = new LinkedHashMap<>();
    sums.entrySet().stream()
        .map(entry -> site(jvm, entry.getKey(), entry.getValue()))
        .sorted(costliestFirst)
        .forEachOrdered(site -> merged.merge(List.of(site.caller, site.key), site, Site::plus));
    return merged.values().stream().sorted(costliestFirst).toList();
  }

  private Site<K> site(Jvm jvm, Place<K> place, Sum sum) {
    String caller = jvm.attribution().lineToFix(place.origin);
    return new Site<>(
        jvm,
        caller,
        place.origin.path(),
        place.origin.isWorker(),
        place.key,
        sum.count + sum.records.count(),
        sum.timeNs + sum.records.totalNs(),
        sum.bytes);
  }
}
