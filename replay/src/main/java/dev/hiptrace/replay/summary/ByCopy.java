package dev.hiptrace.replay.summary;

import dev.hiptrace.replay.job.Records;
import dev.hiptrace.replay.measure.Durations;
import dev.hiptrace.replay.text.Text;
import dev.hiptrace.trace.Direction;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.Migration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Copies and fills, and the moves and faults of managed memory. */
final class ByCopy {
  private enum Kind {
    COPY,
    FILL,
    MIGRATION,
    DEVICE_PAGE_FAULTS,
    HOST_PAGE_FAULTS
  }

  private record Key(Kind kind, @Nullable Direction direction, @Nullable Boolean pageable) {}

  private final class Row {
    final Durations times = new Durations(budget);
    long bytes;
    long faults;

    /** Of those whose time is known. */
    long timedBytes;
  }

  private final Durations.Budget budget;
  private final Map<Key, Row> rows = new LinkedHashMap<>();

  ByCopy(Durations.Budget budget) {
    this.budget = budget;
  }

  void add(GpuOp op, long durationNs) {
    Kind kind = op.kind() == GpuOp.Kind.FILL ? Kind.FILL : Kind.COPY;
    Row row = row(new Key(kind, op.direction().orElse(null), op.pageable().orElse(null)));
    row.times.add(durationNs);
    row.bytes += op.bytes().orElse(0);
    row.timedBytes += op.hasDuration() ? op.bytes().orElse(0) : 0;
  }

  void add(Migration migration) {
    Row row =
        row(
            switch (migration.kind()) {
              case TO_DEVICE -> new Key(Kind.MIGRATION, Direction.HOST_TO_DEVICE, null);
              case TO_HOST -> new Key(Kind.MIGRATION, Direction.DEVICE_TO_HOST, null);
              case BETWEEN_DEVICES -> new Key(Kind.MIGRATION, Direction.DEVICE_TO_DEVICE, null);
              case DEVICE_FAULTS -> new Key(Kind.DEVICE_PAGE_FAULTS, null, null);
              case HOST_FAULT -> new Key(Kind.HOST_PAGE_FAULTS, null, null);
            });
    row.times.add(Records.durationNs(migration));
    row.bytes += migration.bytes();
    row.timedBytes += migration.bytes();
    row.faults += migration.faults();
  }

  private Row row(Key key) {
    return rows.computeIfAbsent(key, unused -> new Row());
  }

  List<Summary.Copy> rows() {
    return rows.entrySet().stream()
        .map(entry -> copy(entry.getKey(), entry.getValue()))
        .sorted(Comparator.comparingLong(copy -> -copy.time().totalNs()))
        .toList();
  }

  private static Summary.Copy copy(Key key, Row row) {
    Durations.Statistics time = row.times.statistics();
    return new Summary.Copy(
        Text.lowerCamel(key.kind),
        key.direction == null ? null : Text.lowerCamel(key.direction),
        key.pageable,
        row.bytes,
        row.faults > 0 ? row.faults : null,
        time.totalNs() > 0 && row.timedBytes > 0
            ? (double) row.timedBytes / (double) time.totalNs()
            : null,
        time);
  }
}
