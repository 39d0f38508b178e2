package dev.hiptrace.replay.doctor;

import dev.hiptrace.replay.job.Coverage;
import dev.hiptrace.replay.job.Filter;
import dev.hiptrace.replay.job.Job;
import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.job.ProcessFacts;
import dev.hiptrace.replay.job.ReadingOptions;
import dev.hiptrace.replay.terminal.Failure;
import dev.hiptrace.replay.terminal.Streams;
import dev.hiptrace.replay.text.Units;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.Trace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Whether a folder's traces hold anything, and if not, why. */
final class TraceChecks {
  private final Checklist list;
  private long calls;
  private long ops;

  TraceChecks(Checklist list) {
    this.list = list;
  }

  void run(Path folder, ReadingOptions options, Filter filter, Streams streams) {
    List<IOException> failures = new ArrayList<>();
    List<Trace> traces = Trace.find(folder, failures::add);
    if (Files.exists(folder)) {
      failures.forEach(e -> list.problem(Failure.describe(e), "Nothing there can be read."));
    }
    if (traces.isEmpty()) {
      list.problem(
          "no trace in " + folder,
          "A JVM leaves one only if it has -javaagent:hiptrace-agent.jar (before -jar), runs on Java 8 or later,"
              + " and loads HIP or CUDA. Its stderr says where the trace is, or why tracing is off.");
      return;
    }
    Job job = Job.open(traces.stream().map(Trace::folder).toList(), options, filter, streams);
    job.jvms().forEach(this::check);
    job.caveats().forEach(list::note);
  }

  private void check(Jvm jvm) {
    calls = 0;
    ops = 0;
    jvm.readSelected(
        record -> {
          calls += record instanceof ApiCall ? 1 : 0;
          ops += record instanceof GpuOp ? 1 : 0;
        });
    list.note(ProcessFacts.headline(jvm));
    String content =
        jvm.trace().folder()
            + " has "
            + Units.count(calls, "call")
            + " and "
            + Units.count(ops, "GPU op");
    if (calls > 0 && ops > 0) {
      list.ok(content);
    } else if (!jvm.filter().isEmpty()) {
      list.note(content + " that pass the filter; without it, doctor says if any are missing");
    } else {
      list.problem(content, reason(jvm));
    }
  }

  private String reason(Jvm jvm) {
    Trace trace = jvm.trace();
    Coverage coverage = jvm.coverage();
    if ("annotate".equals(trace.process().get("mode"))) {
      return "mode=annotate records nothing; it only gives ranges to another profiler.";
    }
    if (trace.runtimes().isEmpty()) {
      return "The JVM never loaded HIP or CUDA. If a native library opens it, give the agent preload=PATH.";
    }
    if (coverage.windows().isEmpty()) {
      return "Tracing was paused all the time (start=paused or delay=), and nothing resumed it.";
    }
    if (!coverage.losses().isEmpty()) {
      return Coverage.describe(coverage.losses().get(0));
    }
    if (!coverage.hasAllCalls() || !coverage.hasAllOps()) {
      return "The agent's domains= or api= option left the rest out.";
    }
    if (jvm.unreported().count() > 0) {
      return "Work was launched, but the runtime has not reported any of it complete.";
    }
    if (calls > 0) {
      return trace.devices().isEmpty()
          ? "The runtime found no GPU."
          : "The application launched and copied nothing while tracing was on; 'hiptrace findings' lists failed calls.";
    }
    return coverage.notices().isEmpty()
        ? "The runtime was loaded, but not called while tracing was on, or it failed to initialise."
        : "The agent says why in the notices below.";
  }
}
