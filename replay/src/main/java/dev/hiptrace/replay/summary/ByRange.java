package dev.hiptrace.replay.summary;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.hiptrace.replay.job.Records;
import dev.hiptrace.replay.text.RangeNames;
import dev.hiptrace.trace.ThreadRecord;
import dev.hiptrace.trace.TimedRange;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Costs under each range and each id that the application pushed. */
final class ByRange {
  /** Names and ids may be one for each request; further ones share a row. */
  private static final int MAX_ROWS = 100_000;

  private static final String OTHERS = "(other ranges)";

  /** Up to this many names with one stem are worth a row each, even if each comes only once. */
  private static final int FEW_NAMES = 32;

  /** More names with one stem are no model's layers, even if each comes again. */
  private static final int MANY_NAMES = 1000;

  private static final class Row {
    final Tally tally = new Tally();
    long count;
    long openNs;

    void add(Row other) {
      tally.add(other.tally);
      count += other.count;
      openNs += other.openNs;
    }
  }

  private final IdentityHashMap<List<String>, Tally> byNesting = new IdentityHashMap<>();
  private final Map<String, Row> own = new HashMap<>();

  /** By stem, the names in {@link #own} that may yet turn out to differ only in a counter. */
  private final Map<String, List<String>> families = new HashMap<>();

  /** The stems whose names share the stem's row. */
  private final Set<String> folded = new HashSet<>();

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

  /** A method such as {@code main} was open before the trace began; only the time since counts. */
  void add(TimedRange range, long fromNs, long toNs) {
    Row row = range.automatic() ? row(automatic, range.name()) : ownRow(range.name());
    row.count++;
    row.openNs +=
        Math.max(0, Math.min(Records.endNs(range), toNs) - Math.max(range.beginNs(), fromNs));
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

  private Row ownRow(String name) {
    Row known = own.get(name);
    if (known != null) {
      return known;
    }
    String stem = RangeNames.stem(name);
    if (RangeNames.isOperator(name) || folded.contains(stem)) {
      return row(own, stem);
    }
    if (!stem.equals(name) && own.size() < MAX_ROWS) {
      List<String> family = families.computeIfAbsent(stem, unused -> new ArrayList<>());
      if (family.size() == MANY_NAMES) {
        return fold(stem);
      }
      family.add(name);
    }
    return row(own, name);
  }

  /** Moves the rows of a stem's names into one, which it returns. */
  private Row fold(String stem) {
    Row sum = new Row();
    for (String name : Objects.requireNonNull(families.remove(stem))) {
      sum.add(Objects.requireNonNull(own.remove(name)));
    }
    folded.add(stem);
    Row row = row(own, stem);
    row.add(sum);
    return row;
  }

  private boolean differInCounter(String stem, List<String> names) {
    // A filter may have left a name's own records out, so that only its work is seen.
    LongSummaryStatistics counts =
        names.stream()
            .mapToLong(name -> row(own, name).count)
            .filter(count -> count > 0)
            .summaryStatistics();
    boolean foldedByProbe = own.containsKey(stem);
    return foldedByProbe || (counts.getCount() > FEW_NAMES && counts.getAverage() < 2);
  }

  List<Summary.NamedRange> ranges(ByPath byPath) {
    // Work inside two ranges of one row counts once, so the rows must be settled first.
    byNesting.keySet().forEach(open -> open.forEach(this::ownRow));
    Map.copyOf(families)
        .forEach(
            (stem, names) -> {
              if (differInCounter(stem, names)) {
                fold(stem);
              }
            });
    byNesting.forEach(
        (open, tally) ->
            open.stream().map(this::ownRow).distinct().forEach(row -> row.tally.add(tally)));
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
