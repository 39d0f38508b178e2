package dev.hiptrace.replay.report;

import static java.util.Objects.requireNonNull;

import dev.hiptrace.replay.findings.Findings;
import dev.hiptrace.replay.job.Filter;
import dev.hiptrace.replay.job.Job;
import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.job.ProcessFacts;
import dev.hiptrace.replay.measure.BusyTime;
import dev.hiptrace.replay.summary.Remarks;
import dev.hiptrace.replay.summary.Summary;
import dev.hiptrace.replay.text.Units;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What stands at the top of the page: processes, totals and caveats. */
final class Header {
  /** The times are those of its trace that the filter lets through, since the job's start. */
  record TracedProcess(String label, String description, long beginNs, long endNs) {}

  record Figure(String label, String value) {}

  private Header() {}

  static TracedProcess process(Jvm jvm) {
    Filter filter = jvm.filter();
    return new TracedProcess(
        Page.name(jvm.label()),
        Page.line(ProcessFacts.headline(jvm)),
        Math.max(filter.fromNs(), jvm.sinceStart(jvm.trace().startNs())),
        Math.min(filter.toNs(), jvm.sinceStart(jvm.trace().endNs())));
  }

  static List<String> caveats(Job job, Summary summary) {
    List<String> caveats = new ArrayList<>(job.caveats());
    caveats.addAll(Findings.blindSpots(job.jvms()));
    if (summary.tracerCost().overstatesIdle()) {
      Remarks.tracerCost(summary).ifPresent(caveats::add);
    }
    return caveats;
  }

  static List<Figure> figures(Summary summary, List<TracedProcess> processes, boolean cutInTime) {
    long busyNs = summary.devices().stream().mapToLong(Summary.Device::busyNs).sum();
    List<@Nullable Long> idleNs =
        summary.devices().stream().<@Nullable Long>map(Summary.Device::idleNs).toList();
    String gpus = idleNs.size() > 1 ? idleNs.size() + " GPUs" : "GPU";
    boolean idleKnown = idleNs.stream().allMatch(Objects::nonNull);
    long peakBytes =
        summary.devices().stream().mapToLong(Summary.Device::peakMemoryBytes).max().orElse(0);
    return List.of(
        new Figure(cutInTime ? "part of the run" : "run", Units.time(tracedNs(processes))),
        new Figure(gpus + " busy", Units.time(busyNs)),
        new Figure(
            gpus + " idle",
            idleKnown
                ? Units.time(idleNs.stream().mapToLong(ns -> requireNonNull(ns)).sum())
                : "unknown"),
        new Figure("GPU ops", Units.count(summary.total().ops())),
        new Figure("API calls", Units.count(summary.total().calls())),
        new Figure("copied", Units.bytes(summary.total().bytes())),
        new Figure(
            idleNs.size() > 1 ? "peak memory of a GPU" : "peak GPU memory",
            Units.bytes(peakBytes)));
  }

  /** The time in which any of the processes was traced. Hours may lie between two of them. */
  private static long tracedNs(List<TracedProcess> processes) {
    BusyTime union = new BusyTime();
    processes.stream()
        .filter(process -> process.beginNs < process.endNs)
        .forEach(process -> union.add(process.beginNs, process.endNs));
    return union.busyNs();
  }
}
