package dev.hiptrace.spark.tables;

import static java.util.Objects.requireNonNull;

import dev.hiptrace.replay.schema.Table;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.sources.Filter;

/** Divides the reading of a table among tasks. */
final class Splits {
  private static final Set<String> NEED_NO_RECORDS = Set.of("processes", "devices");
  private static final Set<String> TELL_OF_DAMAGE = Set.of("lost", "caveats");

  /** A row of these depends on all of a process's records. */
  private static final Set<String> NEED_ALL_RECORDS = Set.of("lost", "caveats", "paths");

  /** The first is enough, unless its beginning is damaged. */
  private static final int FOLLOWING_QUEUES = 4;

  private Splits() {}

  /** Processes get the numbers and the clock that the SQLite export would give them. */
  static List<Split> of(List<StoredTrace> traces, Table table, List<Filter> filters) {
    List<StoredTrace> byStart =
        traces.stream().sorted(Comparator.comparingLong(Splits::startEpochNs)).toList();
    List<Split> splits = new ArrayList<>();
    for (int process = 1; process <= byStart.size(); process++) {
      StoredTrace trace = byStart.get(process - 1);
      StoredTrace.Times times = trace.times();
      if (times != null) {
        long shiftNs =
            times.epochOffsetNs() - requireNonNull(byStart.get(0).times()).epochOffsetNs();
        if (filters.stream().allMatch(new ProcessBounds(process, times, shiftNs)::canMatch)) {
          splits.addAll(divide(process, trace, shiftNs, table));
        }
      } else if (TELL_OF_DAMAGE.contains(table.name())) {
        splits.add(new Split.Unreadable(process, trace.problem()));
      }
    }
    return splits;
  }

  private static long startEpochNs(StoredTrace trace) {
    StoredTrace.Times times = trace.times();
    return times == null ? Long.MAX_VALUE : times.epochOffsetNs() + times.startNs();
  }

  private static List<Split> divide(int process, StoredTrace trace, long shiftNs, Table table) {
    boolean needsRecords = !NEED_NO_RECORDS.contains(table.name());
    List<StoredTrace.Queue> queues = needsRecords ? trace.queues() : List.of();
    int count = queues.size();
    int step = NEED_ALL_RECORDS.contains(table.name()) ? count : 1;
    List<Split> splits = new ArrayList<>();
    int from = 0;
    do {
      int to = Math.min(count, from + step);
      splits.add(
          new Split.Queues(
              process,
              trace.folder(),
              trace.status(),
              shiftNs,
              List.copyOf(queues.subList(from, to)),
              List.copyOf(queues.subList(to, Math.min(count, to + FOLLOWING_QUEUES))),
              needsRecords && to == count));
      from = to;
    } while (from < count);
    return splits;
  }
}
