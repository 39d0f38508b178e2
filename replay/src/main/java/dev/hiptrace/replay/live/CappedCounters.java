package dev.hiptrace.replay.live;

import dev.hiptrace.replay.text.Text;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Counters for the costliest names, and one for all others. Prometheus takes a fall for a restart
 * and a jump for work, so a cost stays with the counter that it first went to.
 */
final class CappedCounters {
  private static final int MAX_LABEL_LENGTH = 200;

  private final int maxNames;
  private final Costs<String> sinceStart = new Costs<>();
  private final Cost others = new Cost();
  private Map<String, Cost> counters = Map.of();

  CappedCounters(int maxNames) {
    this.maxNames = maxNames;
  }

  /** Takes what has happened since the last call. */
  void add(Costs<String> news) {
    Costs<String> labelled = new Costs<>();
    news.addTo(labelled, name -> Text.shorten(Text.printable(name), MAX_LABEL_LENGTH));
    labelled.addTo(sinceStart, label -> label);
    Map<String, Cost> chosen = new LinkedHashMap<>();
    Costs.ranked(sinceStart).stream()
        .map(Map.Entry::getKey)
        .filter(label -> !label.equals(Costs.OTHERS))
        .limit(maxNames)
        .forEach(label -> chosen.put(label, counters.getOrDefault(label, new Cost())));
    chosen.put(Costs.OTHERS, others);
    Costs.ranked(labelled)
        .forEach(row -> chosen.getOrDefault(row.getKey(), others).add(row.getValue()));
    counters = chosen;
  }

  Map<String, Cost> byLabel() {
    return Collections.unmodifiableMap(counters);
  }
}
