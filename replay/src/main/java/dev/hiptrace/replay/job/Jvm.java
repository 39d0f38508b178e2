package dev.hiptrace.replay.job;

import dev.hiptrace.replay.terminal.Progress;
import dev.hiptrace.replay.text.KernelLabels;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.HostSample;
import dev.hiptrace.trace.Tail;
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
  private final String label;
  private final long shiftNs;
  private final Coverage coverage;
  private final Attribution attribution;
  private final NativeWorkers workers = new NativeWorkers();
  private final Set<String> kernelSymbols = new HashSet<>();
  private final LaunchLedger launches = new LaunchLedger();
  private int number;
  private @Nullable Selection selection;
  private boolean observed;
  private boolean sampled;
  private long firstCallNs = Long.MAX_VALUE;
  private int passes;
  private @Nullable Consumer<TraceRecord> guest;
  private LaunchLedger.@Nullable Unreported unreported;

  Jvm(Job job, Trace trace, String label, long shiftNs) {
    this.job = job;
    this.trace = trace;
    this.label = label;
    this.shiftNs = shiftNs;
    coverage = new Coverage(trace);
    attribution = new Attribution(job.callerOptions());
  }

  static String hostOf(Trace trace) {
    return trace.process().getOrDefault("host", "unknown");
  }

  /**
   * One pass over all records, in the trace's own order. A record is valid only until the listener
   * returns.
   */
  public void read(Consumer<TraceRecord> listener) {
    Consumer<TraceRecord> listeners = guest == null ? listener : guest.andThen(listener);
    guest = null;
    freeze();
    try (Progress progress =
        job.progress("Process " + trace.pid() + ", pass " + ++passes, trace.approximateRecords())) {
      trace.scan(
          record -> {
            observe(record);
            progress.countRecord();
            listeners.accept(record);
          });
    } catch (IOException e) {
      throw Job.badTrace(e);
    }
    endPass();
  }

  /** Like {@link #read}, for the records that the job's filter includes. */
  public void readSelected(Consumer<TraceRecord> listener) {
    read(selected(listener));
  }

  /** Like {@link #readSelected}, but it waits for the next pass, which another analysis makes. */
  public void joinNextPass(Consumer<TraceRecord> listener) {
    guest = selected(listener);
  }

  private Consumer<TraceRecord> selected(Consumer<TraceRecord> listener) {
    Selection wanted = selection();
    return record -> {
      if (wanted.includes(record)) {
        listener.accept(record);
      }
    };
  }

  /**
   * What passes the job's filter. Ask before a pass, not in one: the first call may take a pass.
   */
  public Selection selection() {
    if (selection == null) {
      selection = new Selection(job.filter(), this);
    }
    return selection;
  }

  public Filter filter() {
    return job.filter();
  }

  /** An analysis makes several passes, which must all see the same records. */
  void freeze() {
    try {
      trace.freeze();
    } catch (IOException e) {
      throw Job.badTrace(e);
    }
  }

  /** Reads all records, selected or not, as they are written. */
  public Tail tail(Consumer<TraceRecord> listener) throws IOException {
    return new Tail(
        trace,
        record -> {
          observe(record);
          listener.accept(record);
        });
  }

  void observe(TraceRecord record) {
    if (observed) {
      return;
    }
    if (record instanceof HostSample) {
      // A sample says nothing about which code leads to a GPU.
      sampled = true;
    } else if (record instanceof ThreadRecord caused) {
      if (caused instanceof ApiCall) {
        firstCallNs = Math.min(firstCallNs, caused.beginNs());
      }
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

  boolean hasSamples() {
    return sampled;
  }

  long firstCallNs() {
    return firstCallNs;
  }

  public Trace trace() {
    return trace;
  }

  /** The position in the job, from 1. */
  public int number() {
    return number;
  }

  void setNumber(int position) {
    number = position;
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

  /** The reverse of {@link #sinceStart}. */
  public long onOwnClock(long sinceStartNs) {
    return sinceStartNs - sinceStart(0);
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
