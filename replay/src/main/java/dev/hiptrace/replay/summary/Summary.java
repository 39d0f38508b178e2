package dev.hiptrace.replay.summary;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import dev.hiptrace.replay.job.Coverage;
import dev.hiptrace.replay.measure.Durations.Statistics;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What {@code hiptrace summary} found; its JSON is these records. Lists are heaviest first.
 *
 * @param idle null, like {@code locks}, if the host was not sampled or the samples were left out
 * @param samplesLeftOut whether the job has too many records to read them again unasked
 */
public record Summary(
    boolean simulated,
    long durationNs,
    Cost total,
    List<String> caveats,
    List<TracedProcess> processes,
    List<Device> devices,
    Paths paths,
    TracerCost.Estimate tracerCost,
    List<Caller> callers,
    List<TreeNode> callTree,
    List<Kernel> kernels,
    @Nullable Idle idle,
    @Nullable Locks locks,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean samplesLeftOut,
    List<Copy> copies,
    List<Call> calls,
    Statistics launchToStart,
    List<NamedRange> ranges,
    List<ExternalId> externalIds,
    List<Samples> pcSamples) {

  /** Each short name that the tables use, with the name that it stands for. */
  public Stream<Map.Entry<String, String>> shortNames() {
    return Stream.of(
            kernels.stream().flatMap(row -> shortName(row.shortName, row.name)),
            processes.stream()
                .flatMap(process -> process.unreportedLaunches.stream())
                .flatMap(row -> shortName(row.shortName, row.name)),
            pcSamples.stream().flatMap(row -> shortName(row.shortName, row.kernel)))
        .flatMap(entries -> entries)
        .distinct();
  }

  private static Stream<Map.Entry<String, String>> shortName(@Nullable String label, String name) {
    return label == null ? Stream.empty() : Stream.of(Map.entry(label, name));
  }

  /** GPU time and ops, time in API calls and their number, and bytes copied. */
  public record Cost(long gpuNs, long ops, long callNs, long calls, long bytes) {
    static final Comparator<Cost> HEAVIEST_FIRST =
        Comparator.comparingLong(Cost::gpuNs).thenComparingLong(Cost::callNs).reversed();
  }

  /**
   * Times count from the job's start.
   *
   * @param gpuWork from its first op's begin to its last op's end, or null if it has none
   */
  public record TracedProcess(
      String process,
      long pid,
      String host,
      String state,
      String description,
      Cost cost,
      Coverage.@Nullable Span gpuWork,
      List<Coverage.Span> windows,
      List<Loss> lost,
      List<String> notices,
      List<InFlight> unfinishedCalls,
      List<Unreported> unreportedLaunches) {}

  public record Loss(String cause, @Nullable Long count) {}

  public record InFlight(String name, String thread, String caller, long beginNs) {}

  public record Unreported(
      String name, @Nullable String shortName, String thread, String caller, long count) {}

  /**
   * One GPU, however many processes used it. Idle time is null where the trace cannot tell.
   *
   * @param process the first of {@code processes}
   * @param device the ordinal in that process
   */
  public record Device(
      String process,
      List<String> processes,
      String host,
      @Nullable Integer device,
      @Nullable String name,
      @Nullable String architecture,
      @Nullable String pciAddress,
      long ops,
      long busyNs,
      @Nullable Long idleNs,
      long peakMemoryBytes) {}

  /**
   * How many ops, and calls that do or wait for GPU work, have which kind of path, and how much GPU
   * time has. The time of workers and of inferred captures is part of the inferred time, and that
   * which several threads could own is part of the missing.
   */
  public record Paths(
      long exact,
      long inferred,
      long missing,
      long exactGpuNs,
      long inferredGpuNs,
      long missingGpuNs,
      long workerGpuNs,
      long inferredCaptureGpuNs,
      long severalThreadsGpuNs) {}

  /**
   * One line and what it caused.
   *
   * @param workerGpuNs the GPU time that native workers caused while this line waited
   * @param graphsLaunchedAt the callers that launched what this line had captured
   */
  public record Caller(
      String caller,
      Cost cost,
      long inferredOps,
      long workerGpuNs,
      @Nullable List<String> graphsLaunchedAt) {}

  /**
   * A frame and all below it. Nodes are listed depth first.
   *
   * @param users whether the frame is the user's code
   */
  public record TreeNode(int depth, String frame, @JsonIgnore boolean users, Cost cost) {}

  /**
   * The short name is null where the name is shown as it is, and the limit if no counters were
   * sampled.
   */
  public record Kernel(
      String name,
      @Nullable String shortName,
      String caller,
      Statistics time,
      @Nullable Launch launch,
      @Nullable Limit limit) {}

  /**
   * The shape of a kernel's longest launch.
   *
   * @param occupancy theoretical, from 0 to 1
   * @param differs those of the other fields that are not the same in all launches
   */
  public record Launch(
      List<Long> grid,
      List<Long> block,
      @Nullable Long registers,
      long sharedBytes,
      @Nullable Double occupancy,
      List<String> differs) {}

  /**
   * The counters are null if the verdict says why they cannot tell.
   *
   * @param estimated whether they come from samples that the kernel shared with others
   */
  public record Limit(
      Verdict verdict,
      @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean estimated,
      @Nullable Counters counters) {
    static Limit unknown(Verdict why) {
      return new Limit(why, false, null);
    }
  }

  /** Means over the time in which a kernel ran. Shares of a peak go from 0 to 1. */
  public record Counters(
      long samples,
      double smsActive,
      double warpsActive,
      double issue,
      double tensor,
      double dramRead,
      double dramWrite,
      @Nullable Long dramBytesPerSecond,
      long pcieReadBytesPerSecond,
      long pcieWriteBytesPerSecond) {}

  /**
   * The gaps between ops, by what the thread did whose work ended each.
   *
   * @param explainedNs the sum of {@code stacks}
   * @param meanwhile what other threads did while that thread waited for one of them
   */
  public record Idle(long explainedNs, List<HostStack> stacks, List<HostStack> meanwhile) {}

  /**
   * Waits for locks of the threads that feed a GPU, whether or not it was idle.
   *
   * @param feedersNs all the sampled time of such threads
   */
  public record Locks(long waitedNs, long feedersNs, List<HostStack> stacks) {}

  /**
   * Time that went on one thing at one stack.
   *
   * @param cause null in the row of all further stacks
   * @param callers the frames outside the line, outermost first
   * @param threads how many waited there, for a lock
   */
  public record HostStack(
      @Nullable String cause,
      String activity,
      String line,
      List<String> callers,
      long ns,
      @Nullable Integer threads) {}

  /** Copies or migrations in one direction, or fills, or page faults. */
  public record Copy(
      String kind,
      @Nullable String direction,
      @Nullable Boolean pageable,
      long bytes,
      @Nullable Long faults,
      @Nullable Double gigabytesPerSecond,
      Statistics time) {}

  public record Call(String name, Statistics time) {}

  /** How often a range was open, for how long, and what was launched inside it. */
  public record NamedRange(String name, boolean automatic, long count, long openNs, Cost cost) {}

  /** The id is null for all those beyond the table's cap. */
  public record ExternalId(@Nullable Long id, Cost cost) {}

  public record Samples(
      String kernel,
      @Nullable String shortName,
      long offsetBytes,
      String stallReason,
      long count) {}
}
