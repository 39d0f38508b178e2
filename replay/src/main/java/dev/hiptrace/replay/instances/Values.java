package dev.hiptrace.replay.instances;

import dev.hiptrace.replay.job.Records;
import dev.hiptrace.replay.measure.Durations;
import dev.hiptrace.replay.text.Units;
import dev.hiptrace.trace.ContextSpan;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The values of a context or id, over all JVMs, and how long each use of one took. That tells
 * something where values come again, as a tenant's or a stage's do.
 */
final class Values {
  private static final int MAX_VALUES = 10_000;

  private final class Row {
    Durations uses = new Durations(budget);
    int depth = Integer.MAX_VALUE;
    long instances;
    long ops;
    long opsNs;
  }

  private final By by;
  private final Durations.Budget budget;
  private final Map<Object, Row> rows = new HashMap<>();
  private boolean overflowed;

  Values(By by, Durations.Budget budget) {
    this.by = by;
    this.budget = budget;
  }

  /**
   * A span has all the tags that were open, so those opened inside a use have its value too. The
   * uses are the value's spans with the fewest others inside it.
   */
  void add(Object value, ContextSpan span) {
    boolean isId = by.sort() == By.Sort.ID;
    Row row = span.handedOver() || !(isId || isInnermost(span)) ? null : row(value);
    int depth = isId ? span.context().size() : span.hasOwnExternalId() ? 1 : 0;
    if (row == null || depth > row.depth) {
      return;
    }
    if (depth < row.depth) {
      row.depth = depth;
      row.uses = new Durations(budget);
    }
    row.uses.add(Records.durationNs(span));
  }

  private boolean isInnermost(ContextSpan span) {
    String innermost = "";
    for (String key : span.context().keySet()) {
      innermost = key;
    }
    return by.key().equalsIgnoreCase(innermost.strip());
  }

  void add(Instance finished) {
    Row row = row(finished.tie);
    if (row != null) {
      row.instances++;
      row.ops += finished.ops;
      row.opsNs += finished.opsNs;
    }
  }

  private @Nullable Row row(Object value) {
    boolean fits = rows.size() < MAX_VALUES || rows.containsKey(value);
    overflowed |= !fits;
    return fits ? rows.computeIfAbsent(value, unused -> new Row()) : null;
  }

  /** Empty if no value came again, since the instances then say it all. */
  List<Instances.Value> rows() {
    boolean repeat =
        rows.values().stream()
            .anyMatch(row -> row.instances > 1 || row.uses.statistics().count() > 1);
    return rows.entrySet().stream()
        .filter(entry -> repeat)
        .map(
            entry -> {
              Row row = entry.getValue();
              return new Instances.Value(
                  entry.getKey().toString(), row.uses.statistics(), row.ops, row.opsNs);
            })
        .sorted(
            Comparator.comparingLong((Instances.Value value) -> -value.uses().totalNs())
                .thenComparingLong(value -> -value.opsNs())
                .thenComparing(Instances.Value::value))
        .toList();
  }

  Optional<String> caveat() {
    return overflowed
        ? Optional.of("Only the first " + Units.count(MAX_VALUES, "value") + " have a row.")
        : Optional.empty();
  }
}
