package dev.hiptrace.replay.summary;

import dev.hiptrace.replay.job.Coverage;
import dev.hiptrace.replay.measure.Durations.Statistics;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What {@code hiptrace summary} found; its JSON is these records. Lists are heaviest first. */
public record Summary(
    boolean simulated,
    long durationNs,
    Cost total,
    List<String> caveats,
    List<TracedProcess> processes,
    List<Device> devices,
    Paths paths,
    List<Caller> callers,
    List<TreeNode> callTree,
    List<Kernel> kernels,
    List<Copy> copies,
    List<Call> calls,
    Statistics launchToStart,
    List<NamedRange> ranges,
    List<ExternalId> externalIds,
    List<Samples> pcSamples) {

  /** GPU time and ops, time in API calls and their number, and bytes copied. */
  public record Cost(long gpuNs, long ops, long callNs, long calls, long bytes) {
    static final Comparator<Cost> HEAVIEST_FIRST =
        Comparator.comparingLong(Cost::gpuNs).thenComparingLong(Cost::callNs).reversed();
  }

  /** Times count from the job's start. */
  public record TracedProcess(
      String process,
      long pid,
      String host,
      String state,
      String description,
      List<Coverage.Span> windows,
      List<Loss> lost,
      List<String> notices,
      List<InFlight> unfinishedCalls,
      List<Unreported> unreportedLaunches) {}

  public record Loss(String cause, @Nullable Long count) {}

  public record InFlight(String name, String thread, String caller, long beginNs) {}

  public record Unreported(String name, String thread, String caller, long count) {}

  /** Idle time is null where the trace cannot tell. */
  public record Device(
      String process,
      @Nullable Integer device,
      @Nullable String name,
      @Nullable String architecture,
      long ops,
      long busyNs,
      @Nullable Long idleNs,
      long peakMemoryBytes) {}

  /** How many ops, and calls that do or wait for GPU work, have which kind of path. */
  public record Paths(long exact, long inferred, long missing) {}

  public record Caller(String caller, Cost cost, long inferredOps) {}

  /** A frame and all below it. Nodes are listed depth first. */
  public record TreeNode(int depth, String frame, Cost cost) {}

  public record Kernel(String name, String caller, Statistics time) {}

  /** Copies in one direction, or fills. */
  public record Copy(
      String kind,
      @Nullable String direction,
      @Nullable Boolean pageable,
      long bytes,
      @Nullable Double gigabytesPerSecond,
      Statistics time) {}

  public record Call(String name, Statistics time) {}

  /** How often a range was open, for how long, and what was launched inside it. */
  public record NamedRange(String name, boolean automatic, long count, long openNs, Cost cost) {}

  /** The id is null for all those beyond the table's cap. */
  public record ExternalId(@Nullable Long id, Cost cost) {}

  public record Samples(String kernel, long offsetBytes, String stallReason, long count) {}
}
