package dev.hiptrace.replay.diff;

import dev.hiptrace.replay.job.Coverage;
import dev.hiptrace.replay.job.Job;
import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.job.Records;
import dev.hiptrace.replay.job.Selection;
import dev.hiptrace.replay.measure.BusyTime;
import dev.hiptrace.replay.summary.Summarizer;
import dev.hiptrace.replay.summary.Summary;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.TimedRecord;
import dev.hiptrace.trace.TraceRecord;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One side of a comparison. */
final class MeasuredRun {
  /** What the summary does not count of one JVM's selected records. */
  private static final class Extent {
    final Jvm jvm;
    long launches;
    long firstNs = Long.MAX_VALUE;
    long lastNs = Long.MIN_VALUE;

    Extent(Jvm jvm) {
      this.jvm = jvm;
    }

    void add(TraceRecord record) {
      if (record instanceof ApiCall call) {
        include(call);
        boolean isLaunch =
            call.category() == ApiCall.Category.LAUNCH
                || call.category() == ApiCall.Category.GRAPH_LAUNCH;
        launches += isLaunch && Records.succeeded(call) ? 1 : 0;
      } else if (record instanceof GpuOp op) {
        include(op);
      }
    }

    private void include(TimedRecord record) {
      if (Records.isTimed(record)) {
        firstNs = Math.min(firstNs, record.beginNs());
        lastNs = Math.max(lastNs, Records.endNs(record));
      }
    }
  }

  private final Job job;
  private final List<Extent> extents;
  private final Summary summary;

  MeasuredRun(Job job) {
    this.job = job;
    extents = job.jvms().stream().map(Extent::new).toList();
    extents.forEach(extent -> extent.jvm.joinNextPass(extent::add));
    summary = Summarizer.summarize(job, 0);
  }

  Job job() {
    return job;
  }

  Summary summary() {
    return summary;
  }

  /** Null where the trace cannot tell. */
  @Nullable Long amountOf(Measure measure) {
    boolean hasCalls = job.jvms().stream().allMatch(jvm -> jvm.coverage().recordsCalls());
    boolean hasOps = job.jvms().stream().allMatch(jvm -> jvm.coverage().recordsOps());
    return switch (measure) {
      case GPU -> hasOps ? summary.total().gpuNs() : null;
      case WALL -> wallNs();
      case IDLE -> hasOps ? idleNs() : null;
      case LAUNCHES -> hasCalls ? extents.stream().mapToLong(one -> one.launches).sum() : null;
      case MEMORY ->
          hasCalls
              ? summary.devices().stream().mapToLong(Summary.Device::peakMemoryBytes).sum()
              : null;
    };
  }

  /** The time in which any JVM was traced. That between runs, and that of pauses, is left out. */
  private long wallNs() {
    BusyTime traced = new BusyTime();
    boolean ofAllWork = job.filter().keepsWholeDevices();
    for (Extent extent : extents) {
      Jvm jvm = extent.jvm;
      Selection selection = jvm.selection();
      long fromNs = ofAllWork ? selection.fromNs() : extent.firstNs;
      long toNs = ofAllWork ? selection.toNs() : Math.min(selection.toNs(), extent.lastNs);
      for (Coverage.Span window : jvm.coverage().windows()) {
        long beginNs = Math.max(fromNs, window.beginNs());
        long endNs = Math.min(toNs, window.endNs());
        if (beginNs < endNs) {
          traced.add(jvm.align(beginNs), jvm.align(endNs));
        }
      }
    }
    return traced.busyNs();
  }

  private @Nullable Long idleNs() {
    long sumNs = 0;
    for (Summary.Device device : summary.devices()) {
      Long idleNs = device.idleNs();
      if (idleNs == null) {
        return null;
      }
      sumNs += idleNs;
    }
    return job.filter().keepsWholeDevices() ? sumNs : null;
  }
}
