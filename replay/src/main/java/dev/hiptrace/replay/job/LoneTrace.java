package dev.hiptrace.replay.job;

import dev.hiptrace.trace.HostSample;
import dev.hiptrace.trace.ThreadRecord;
import dev.hiptrace.trace.Trace;
import dev.hiptrace.trace.TraceRecord;
import java.util.ArrayList;
import java.util.List;

/** Learns the callers and caveats of a trace that is read outside a command, as Spark reads it. */
public final class LoneTrace {
  private final Trace trace;
  private final Coverage coverage;
  private final Attribution attribution = new Attribution(new CallerOptions());
  private final NativeWorkers workers = new NativeWorkers();

  public LoneTrace(Trace trace) {
    this.trace = trace;
    coverage = new Coverage(trace);
  }

  public void observe(TraceRecord record) {
    if (record instanceof HostSample) {
      return;
    }
    if (record instanceof ThreadRecord caused) {
      attribution.observe(caused);
      workers.observe(caused);
    } else {
      coverage.observe(record);
    }
  }

  public Attribution attribution() {
    return attribution;
  }

  /** Ask after the last record. */
  public List<String> caveats() {
    List<String> caveats = new ArrayList<>();
    if (trace.simulated()) {
      caveats.add(Coverage.SIMULATED);
    }
    coverage.losses().forEach(lost -> caveats.add(Coverage.describe(lost)));
    caveats.addAll(coverage.caveats());
    caveats.addAll(workers.caveats());
    return caveats;
  }
}
