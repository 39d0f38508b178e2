package dev.hiptrace.replay.export;

import dev.hiptrace.replay.job.Records;
import dev.hiptrace.trace.TimedRecord;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;

/** One of rocprofv3's {@code *_stats.csv} files. */
final class CsvStats {
  /** Ranges may have a name for each request; further ones share a row. */
  private static final int MAX_NAMES = 100_000;

  private static final class Row {
    final LongSummaryStatistics times = new LongSummaryStatistics();

    /** Welford's sum of squared deviations. */
    double squares;
  }

  private final Map<String, Row> rows = new LinkedHashMap<>();

  void add(String name, TimedRecord record) {
    boolean fits = rows.size() < MAX_NAMES || rows.containsKey(name);
    Row row = rows.computeIfAbsent(fits ? name : "(others)", unused -> new Row());
    long ns = Records.durationNs(record);
    double fromOldMean = (double) ns - row.times.getAverage();
    row.times.accept(ns);
    row.squares += fromOldMean * ((double) ns - row.times.getAverage());
  }

  void write(Path file) throws IOException {
    double allNs =
        Math.max(1, rows.values().stream().mapToDouble(row -> (double) row.times.getSum()).sum());
    List<Map.Entry<String, Row>> sorted = new ArrayList<>(rows.entrySet());
    sorted.sort(Comparator.comparingLong(entry -> -entry.getValue().times.getSum()));
    try (CsvFile csv =
        new CsvFile(file, "Name,Calls,TotalDurationNs,AverageNs,Percentage,MinNs,MaxNs,StdDev")) {
      for (Map.Entry<String, Row> entry : sorted) {
        LongSummaryStatistics times = entry.getValue().times;
        double variance = entry.getValue().squares / (double) Math.max(1, times.getCount() - 1);
        csv.row(
            entry.getKey(),
            times.getCount(),
            times.getSum(),
            decimal(times.getAverage()),
            decimal(100 * (double) times.getSum() / allNs),
            times.getMin(),
            times.getMax(),
            decimal(Math.sqrt(Math.max(0, variance))));
      }
    }
  }

  private static BigDecimal decimal(double value) {
    return BigDecimal.valueOf(value).setScale(3, RoundingMode.HALF_EVEN);
  }
}
