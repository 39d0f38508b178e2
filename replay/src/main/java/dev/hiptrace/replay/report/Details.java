package dev.hiptrace.replay.report;

import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.text.KernelLabels;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Numbers the distinct details of the timeline's records, and their distinct facts. */
final class Details {
  private static final int MAX_DETAILS = 50_000;
  private static final int MAX_FACTS_LENGTH = 1_500_000;

  /** About what a fact takes in the file beside its words. */
  private static final int FACT_OVERHEAD = 24;

  /** Indexes of facts and, for an op, of the lane that has its launch call. */
  record Entry(@Nullable Integer launchLane, List<Integer> facts) {}

  private record Key(Jvm jvm, Detail detail) {}

  private final KernelLabels kernels;
  private final BiFunction<Jvm, Long, @Nullable Integer> callLanes;
  private final Map<Key, Integer> indexes = new HashMap<>();
  private final List<Entry> entries = new ArrayList<>();
  private final Map<Fact, Integer> facts = new LinkedHashMap<>();
  private long factsLength;

  Details(KernelLabels kernels, BiFunction<Jvm, Long, @Nullable Integer> callLanes) {
    this.kernels = kernels;
    this.callLanes = callLanes;
  }

  /** Past the caps only what records share is kept, and past another fifth not even that. */
  int indexOf(Jvm jvm, Detail detail) {
    Integer known = indexes.get(new Key(jvm, detail));
    if (known != null) {
      return known;
    }
    double used =
        Math.max((double) entries.size() / MAX_DETAILS, (double) factsLength / MAX_FACTS_LENGTH);
    boolean shares = used < 1.2 || indexes.containsKey(new Key(jvm, detail.shared()));
    Detail kept = used < 1 ? detail : shares ? detail.shared() : Detail.NONE.shared();
    return indexes.computeIfAbsent(new Key(jvm, kept), this::add);
  }

  private int add(Key key) {
    Long launcher = key.detail.launcher();
    entries.add(
        new Entry(
            launcher == null ? null : callLanes.apply(key.jvm, launcher),
            key.detail.facts(kernels).stream().map(this::indexOf).toList()));
    return entries.size() - 1;
  }

  private int indexOf(Fact whole) {
    return facts.computeIfAbsent(
        new Fact(Page.name(whole.name()), Page.line(whole.value())),
        fact -> {
          factsLength += fact.name().length() + fact.value().length() + FACT_OVERHEAD;
          return facts.size();
        });
  }

  List<Entry> entries() {
    return entries;
  }

  List<Fact> facts() {
    return List.copyOf(facts.keySet());
  }
}
