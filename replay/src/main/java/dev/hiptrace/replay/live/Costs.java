package dev.hiptrace.replay.live;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Costs by a key. Past a cap, further keys share a row. */
final class Costs<K> {
  static final String OTHERS = "(others)";

  private static final int MAX_KEYS = 20_000;

  private final Map<K, Cost> byKey = new HashMap<>();
  private final Cost pastCap = new Cost();

  Cost of(K key) {
    Cost cost = byKey.get(key);
    if (cost == null && byKey.size() < MAX_KEYS) {
      cost = new Cost();
      byKey.put(key, cost);
    }
    return cost == null ? pastCap : cost;
  }

  /** Adds these costs to others, in which keys with one name are one row. */
  void addTo(Costs<String> named, Function<K, String> name) {
    byKey.forEach((key, cost) -> named.of(name.apply(key)).add(cost));
    named.pastCap.add(pastCap);
  }

  /** The greatest first. The keys past the cap are one row, {@link #OTHERS}. */
  static List<Map.Entry<String, Cost>> ranked(Costs<String> costs) {
    Map<String, Cost> rows = new HashMap<>(costs.byKey);
    if (!costs.pastCap.isZero()) {
      rows.merge(OTHERS, costs.pastCap, Cost::sum);
    }
    return rows.entrySet().stream()
        .sorted(
            Map.Entry.<String, Cost>comparingByValue(Cost.GREATEST_FIRST)
                .thenComparing(Map.Entry.comparingByKey()))
        .toList();
  }
}
