package dev.hiptrace.replay.summary;

import dev.hiptrace.replay.measure.Durations;
import dev.hiptrace.replay.text.Table.Cell;
import dev.hiptrace.replay.text.Units;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** The sentences that follow a summary's tables. */
public final class Remarks {
  private Remarks() {}

  /** What was left out, launch latency, the quality of the paths and the cost of tracing. */
  public static List<String> of(Summary summary) {
    return Stream.of(
            leftOut(summary),
            latency(summary.launchToStart()),
            paths(summary.paths()),
            tracerCost(summary))
        .flatMap(Optional::stream)
        .toList();
  }

  private static Optional<String> leftOut(Summary summary) {
    return summary.samplesLeftOut()
        ? Optional.of(
            "Idle time by stack and time on locks take two more passes over this many records;"
                + " 'summary --all' and 'findings' make them.")
        : Optional.empty();
  }

  private static Optional<String> latency(Durations.Statistics delay) {
    return delay.count() == 0
        ? Optional.empty()
        : Optional.of(
            "Launch to kernel start: mean %s, p50 %s, p99 %s, max %s."
                .formatted(
                    Units.time(delay.meanNs()),
                    Cell.time(delay.p50Ns()).text(),
                    Cell.time(delay.p99Ns()).text(),
                    Units.time(delay.maxNs())));
  }

  private static Optional<String> paths(Summary.Paths paths) {
    long allNs = paths.exactGpuNs() + paths.inferredGpuNs() + paths.missingGpuNs();
    StringJoiner shares =
        new StringJoiner(
            ", ", allNs > 0 ? "Java paths, by GPU time: " : "Java paths, by count: ", ".");
    if (allNs > 0) {
      long byBudgetNs = paths.inferredGpuNs() - paths.workerGpuNs() - paths.inferredCaptureGpuNs();
      shares.add(Cell.share(paths.exactGpuNs(), allNs).text() + " exact");
      add(shares, paths.workerGpuNs(), allNs, "inferred for native workers");
      add(shares, paths.inferredCaptureGpuNs(), allNs, "inferred at a graph's capture");
      add(shares, byBudgetNs, allNs, "inferred (stacks=all makes them exact)");
      add(shares, paths.severalThreadsGpuNs(), allNs, "that several Java threads could own");
      add(shares, paths.missingGpuNs() - paths.severalThreadsGpuNs(), allNs, "missing");
      return Optional.of(shares.toString());
    }
    long all = paths.exact() + paths.inferred() + paths.missing();
    shares.add(Cell.share(paths.exact(), all).text() + " exact");
    add(shares, paths.inferred(), all, "inferred");
    add(shares, paths.missing(), all, "missing");
    return all == 0 ? Optional.empty() : Optional.of(shares.toString());
  }

  private static void add(StringJoiner shares, long part, long whole, String what) {
    if (part > 0) {
      shares.add(Cell.share(part, whole).text() + " " + what);
    }
  }

  public static Optional<String> tracerCost(Summary summary) {
    TracerCost.Estimate cost = summary.tracerCost();
    return cost.addedNs() == 0
        ? Optional.empty()
        : Optional.of(
            "Tracing added about %s to the calling threads, by an estimate%s."
                .formatted(
                    Units.time(cost.addedNs()),
                    cost.overstatesIdle()
                        ? "; idle time may be overstated by that much, or three times as much under PyTorch"
                        : ""));
  }
}
