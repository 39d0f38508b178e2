package dev.hiptrace.replay.job;

import dev.hiptrace.replay.terminal.Progress;
import dev.hiptrace.replay.text.KernelLabels;
import dev.hiptrace.trace.HostSample;
import dev.hiptrace.trace.ThreadRecord;
import dev.hiptrace.trace.Trace;
import dev.hiptrace.trace.TraceRecord;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One traced process of a job. Its first pass also learns its coverage and its callers. */
public final class Jvm {
  private final Job job;
  private final Trace trace;
  private final int number;
  private final String label;
  private final long shiftNs;
  private final Coverage coverage;
  private final Attribution attribution;
  private final NativeWorkers workers = new NativeWorkers();
  private final Set<String> kernelSymbols = new HashSet<>();
  private final LaunchLedger launches = new LaunchLedger();
  private boolean observed;
  private int passes;
  private LaunchLedger.@Nullable Unreported unreported;

  Jvm(Job job, Trace trace, int number, String label, long shiftNs) {
    this.job = job;
    this.trace = trace;
    this.number = number;
    this.label = label;
    this.shiftNs = shiftNs;
    coverage = new Coverage(trace);
    attribution = new Attribution(job.callerOptions());
  }

  static String hostOf(Trace trace) {
    return trace.process().getOrDefault("host", "unknown");
  }

  /** One pass, in the trace's own order. A record is valid only until the listener returns. */
  public void read(Consumer<TraceRecord> listener) {
    freeze();
    try (Progress progress =
        job.progress("Process " + trace.pid() + ", pass " + ++passes, trace.approximateRecords())) {
      trace.scan(
          record -> {
            observe(record);
            progress.countRecord();
            listener.accept(record);
          });
    } catch (IOException e) {
      throw Job.badTrace(e);
    }
    endPass();
  }

  /** An analysis makes several passes, which must all see the same records. */
  void freeze() {
    try {
      trace.freeze();
    } catch (IOException e) {
      throw Job.badTrace(e);
    }
  }

  /** Delivers records as they are written, until the process has ended. */
  public void follow(Consumer<TraceRecord> listener) throws InterruptedException {
    try {
      trace.follow(
          record -> {
            observe(record);
            listener.accept(record);
          });
    } catch (IOException e) {
      throw Job.badTrace(e);
    }
  }

  void observe(TraceRecord record) {
    // A sample says nothing about which code leads to a GPU.
    if (observed || record instanceof HostSample) {
      return;
    }
    if (record instanceof ThreadRecord caused) {
      attribution.observe(caused);
      launches.observe(caused);
      workers.observe(caused);
      Records.kernelOf(caused).ifPresent(kernelSymbols::add);
    } else {
      coverage.observe(record);
    }
  }

  void endPass() {
    observed = true;
  }

  /** The launches that no op answers. If there are any, finding them takes another pass. */
  public LaunchLedger.Unreported unreported() {
    if (unreported == null) {
      unreported = coverage.recordsOps() ? launches.unreported(this) : LaunchLedger.Unreported.NONE;
    }
    return unreported;
  }

  public Trace trace() {
    return trace;
  }

  /** The position in the job, from 1. */
  public int number() {
    return number;
  }

  /** The pid, with as much more as it takes to tell this process from the job's others. */
  public String label() {
    return label;
  }

  public String host() {
    return hostOf(trace);
  }

  /** Converts a time in this trace to the job's clock. */
  public long align(long timeNs) {
    return timeNs + shiftNs;
  }

  /** Converts a time in this trace to the time since the job began. */
  public long sinceStart(long timeNs) {
    return align(timeNs) - job.startNs();
  }

  public Coverage coverage() {
    return coverage;
  }

  public NativeWorkers workers() {
    return workers;
  }

  Set<String> kernelSymbols() {
    return kernelSymbols;
  }

  /** The short names of the whole job's kernels, which may take a pass to learn. */
  KernelLabels learnKernelLabels() {
    job.jvms().stream().filter(jvm -> !jvm.observed).forEach(jvm -> jvm.read(unused -> {}));
    return job.kernelLabels();
  }

  public Attribution attribution() {
    return attribution;
  }
}
