package dev.hiptrace.spark.tables;

import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.sources.And;
import org.apache.spark.sql.sources.EqualTo;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.sources.GreaterThan;
import org.apache.spark.sql.sources.GreaterThanOrEqual;
import org.apache.spark.sql.sources.In;
import org.apache.spark.sql.sources.LessThan;
import org.apache.spark.sql.sources.LessThanOrEqual;
import org.apache.spark.sql.sources.Or;
import org.jspecify.annotations.Nullable;

/** Tells from a process's number and lifetime that a filter can match none of its rows. */
final class ProcessBounds {
  private static final String PROCESS = "process";
  private static final Set<String> TIMES = Set.of("begin_ns", "end_ns", "time_ns");

  /** A call waits up to two seconds for the trace that it opens. */
  private static final long MARGIN_BEFORE_NS = 3_000_000_000L;

  /** A GPU's clock is not quite the host's. */
  private static final long MARGIN_AFTER_NS = 1_000_000_000L;

  private final int process;
  private final long firstNs;
  private final long lastNs;

  ProcessBounds(int process, StoredTrace.Times times, long shiftNs) {
    this.process = process;
    firstNs = times.startNs() + shiftNs - MARGIN_BEFORE_NS;
    // The status of an unfinished copy may be older than its records.
    lastNs = times.finished() ? times.endNs() + shiftNs + MARGIN_AFTER_NS : Long.MAX_VALUE;
  }

  static boolean canUse(Filter filter) {
    return Stream.of(filter.references())
        .anyMatch(column -> column.equals(PROCESS) || TIMES.contains(column));
  }

  boolean canMatch(Filter filter) {
    if (filter instanceof And both) {
      return canMatch(both.left()) && canMatch(both.right());
    } else if (filter instanceof Or either) {
      return canMatch(either.left()) || canMatch(either.right());
    } else if (filter instanceof EqualTo test) {
      return canEqual(test.attribute(), test.value());
    } else if (filter instanceof In test) {
      return Stream.of(test.values()).anyMatch(value -> canEqual(test.attribute(), value));
    } else if (filter instanceof GreaterThan test && test.value() instanceof Long limit) {
      return highest(test.attribute()) > limit;
    } else if (filter instanceof GreaterThanOrEqual test && test.value() instanceof Long limit) {
      return highest(test.attribute()) >= limit;
    } else if (filter instanceof LessThan test && test.value() instanceof Long limit) {
      return lowest(test.attribute()) < limit;
    } else if (filter instanceof LessThanOrEqual test && test.value() instanceof Long limit) {
      return lowest(test.attribute()) <= limit;
    }
    return true;
  }

  private boolean canEqual(String column, @Nullable Object value) {
    return !(value instanceof Long number)
        || (lowest(column) <= number && number <= highest(column));
  }

  private long lowest(String column) {
    if (column.equals(PROCESS)) {
      return process;
    }
    return TIMES.contains(column) ? firstNs : Long.MIN_VALUE;
  }

  private long highest(String column) {
    if (column.equals(PROCESS)) {
      return process;
    }
    return TIMES.contains(column) ? lastNs : Long.MAX_VALUE;
  }
}
