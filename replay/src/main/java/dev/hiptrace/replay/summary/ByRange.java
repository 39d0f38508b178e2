package dev.hiptrace.replay.summary;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.hiptrace.replay.job.Records;
import dev.hiptrace.trace.ThreadRecord;
import dev.hiptrace.trace.TimedRange;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Costs under each range and each id that the application pushed. */
final class ByRange {
  /** Names and ids may be one for each request; further ones share a row. */
  private static final int MAX_ROWS = 100_000;

  private static final String OTHERS = "(other ranges)";

  private static final class Row {
    final Tally tally = new Tally();
    long count;
    long openNs;
  }

  private final IdentityHashMap<List<String>, Tally> byNesting = new IdentityHashMap<>();
  private final Map<String, Row> own = new HashMap<>();
  private final Map<String, Row> automatic = new HashMap<>();
  private final LongObjectHashMap<Tally> ids = new LongObjectHashMap<>();
  private final Tally otherIds = new Tally();

  // Records come in runs with the same ranges and id, which saves most look-ups.
  private @Nullable List<String> lastOpen;
  private Tally lastOpenTally = new Tally();
  private long lastId;
  private @Nullable Tally lastIdTally;

  void add(ThreadRecord record, long durationNs) {
    List<String> open = record.ranges();
    if (!isSameList(open, lastOpen)) {
      lastOpen = open;
      lastOpenTally = byNesting.computeIfAbsent(open, unused -> new Tally());
    }
    lastOpenTally.add(record, durationNs);
    if (record.hasOwnExternalId()) {
      long id = record.externalId().orElseThrow();
      if (lastIdTally == null || id != lastId) {
        lastId = id;
        lastIdTally = id(id);
      }
      lastIdTally.add(record, durationNs);
    }
  }

  @SuppressWarnings("ReferenceEquality") // A trace has one list for each nesting of ranges.
  private static boolean isSameList(List<String> one, @Nullable List<String> other) {
    return one == other;
  }

  void add(TimedRange range) {
    Row row = row(range.automatic() ? automatic : own, range.name());
    row.count++;
    row.openNs += Records.durationNs(range);
  }

  private Tally id(long id) {
    Tally tally = ids.get(id);
    if (tally == null && ids.size() < MAX_ROWS) {
      tally = new Tally();
      ids.put(id, tally);
    }
    return tally == null ? otherIds : tally;
  }

  private static Row row(Map<String, Row> rows, String name) {
    boolean fits = rows.size() < MAX_ROWS || rows.containsKey(name);
    return rows.computeIfAbsent(fits ? name : OTHERS, unused -> new Row());
  }

  List<Summary.NamedRange> ranges(ByPath byPath) {
    byNesting.forEach(
        (open, tally) ->
            open.stream()
                .map(name -> row(own, name))
                .distinct()
                .forEach(row -> row.tally.add(tally)));
    byNesting.clear();
    List<Summary.NamedRange> ranges = new ArrayList<>();
    own.forEach(
        (name, row) ->
            ranges.add(
                new Summary.NamedRange(name, false, row.count, row.openNs, row.tally.cost())));
    automatic.forEach(
        (name, row) ->
            ranges.add(
                new Summary.NamedRange(name, true, row.count, row.openNs, byPath.under(name))));
    ranges.sort(
        Comparator.comparing(Summary.NamedRange::cost, Summary.Cost.HEAVIEST_FIRST)
            .thenComparing(Summary.NamedRange::name));
    return ranges;
  }

  List<Summary.ExternalId> externalIds() {
    List<Summary.ExternalId> rows = new ArrayList<>();
    LongStream.of(ids.keys().toArray())
        .sorted()
        .forEach(id -> rows.add(new Summary.ExternalId(id, ids.get(id).cost())));
    Summary.Cost others = otherIds.cost();
    if (others.ops() + others.calls() > 0) {
      rows.add(new Summary.ExternalId(null, others));
    }
    rows.sort(Comparator.comparing(Summary.ExternalId::cost, Summary.Cost.HEAVIEST_FIRST));
    return rows;
  }
}
