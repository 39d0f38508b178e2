package dev.hiptrace.junit;

import static org.junit.jupiter.api.Assertions.fail;

import dev.hiptrace.replay.job.Filter;
import dev.hiptrace.replay.job.Job;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.Mark;
import dev.hiptrace.trace.ThreadRecord;
import dev.hiptrace.trace.Trace;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.LongSummaryStatistics;
import java.util.function.Function;
import java.util.function.Predicate;

/** The part of a trace that a captured block of code caused. Times are on the trace's clock. */
record Block(
    Path folder, long traceStartNs, long beginNs, long endNs, Predicate<ThreadRecord> ofOthers) {
  /** Finds what lies between the two marks of a name. */
  static Block find(Path folder, String name, Predicate<ThreadRecord> ofOthers) {
    LongSummaryStatistics times = new LongSummaryStatistics();
    try {
      Trace trace = Trace.find(folder).get(0);
      trace.scan(
          record -> {
            if (record instanceof Mark mark && mark.name().equals(name)) {
              times.accept(mark.beginNs());
            }
          });
      if (times.getCount() != 2) {
        fail(
            "The trace in "
                + folder
                + " lacks the block's begin or end. Tracing was paused or has stopped, records"
                + " were lost, or the agent's domains= leaves out ranges; 'hiptrace doctor "
                + folder
                + "' says more.");
      }
      return new Block(folder, trace.startNs(), times.getMin(), times.getMax(), ofOthers);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** An op is of the time at which it was launched. */
  boolean isDuring(ThreadRecord record) {
    long timeNs =
        record instanceof GpuOp op ? op.callBeginNs().orElse(op.beginNs()) : record.beginNs();
    return beginNs <= timeNs && timeNs <= endNs;
  }

  boolean caused(ThreadRecord record) {
    return isDuring(record) && !ofOthers.test(record);
  }

  /** The block's own records. Its ops may run after its end. */
  Filter ownWork() {
    return Filter.of(beginNs - traceStartNs, Long.MAX_VALUE, this::caused);
  }

  /** All that happened while the block ran, as idle time needs. */
  Filter wholeTime() {
    return Filter.of(beginNs - traceStartNs, endNs - traceStartNs, null);
  }

  <T> T read(Filter filter, Function<Job, T> analysis) {
    Job job = Job.open(folder, filter);
    // Reading holds a running trace's files open.
    try (Closeable unused = job.jvms().get(0).trace()::thaw) {
      return analysis.apply(job);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
