package dev.hiptrace.replay.findings;

import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.job.Origin;
import dev.hiptrace.trace.Frame;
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
    Finding aboutTime(String rule, String title, String evidence, String advice) {
      return finding(rule, title, timeNs, null, evidence, advice);
    }

    Finding aboutMemory(String rule, String title, String evidence, String advice) {
      return finding(rule, title, null, bytes > 0 ? bytes : null, evidence, advice);
    }

    private Finding finding(
        String rule,
        String title,
        @Nullable Long atStakeNs,
        @Nullable Long atStakeBytes,
        String evidence,
        String advice) {
      List<String> frames =
          path == null
              ? List.of()
              : jvm.attribution().withoutJdk(path).stream().map(Frame::toString).toList();
      return new Finding(
          rule,
          title,
          jvm.label(),
          caller,
          frames,
          byWorker ? true : null,
          count,
          atStakeNs,
          atStakeBytes,
          evidence,
          advice,
          null);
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
    long count;
    long timeNs;
    long bytes;
  }

  private final Map<Place<K>, Sum> sums = new LinkedHashMap<>();

  void add(ThreadRecord record, K key, long timeNs, long bytes) {
    add(Origin.ofCall(record), key, 1, timeNs, bytes);
  }

  void add(Origin origin, K key, long count, long timeNs, long bytes) {
    Sum sum = sums.get(new Place<>(origin, key));
    if (sum == null) {
      sum =
          sums.computeIfAbsent(
              new Place<>(sums.size() < MAX_SITES ? origin : Origin.UNKNOWN, key),
              unused -> new Sum());
    }
    sum.count += count;
    sum.timeNs += timeNs;
    sum.bytes += bytes;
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
        sum.count,
        sum.timeNs,
        sum.bytes);
  }
}
