package dev.hiptrace.replay.instances;

import dev.hiptrace.replay.measure.Durations.Statistics;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What {@code hiptrace summary --by} found; its JSON is these records.
 *
 * @param time of all instances
 * @param kinds of threads and ranges, by name
 * @param values of a context or id, if any came again
 */
public record Instances(
    String by,
    boolean simulated,
    int processes,
    List<String> caveats,
    Statistics time,
    List<Named> kinds,
    List<Value> values,
    List<Slow> slowest) {

  /** The instances with one name, or with names that differ only in a counter. */
  public record Named(String name, Statistics time) {}

  /**
   * One value over all JVMs.
   *
   * @param uses from each time that a thread opened it until that thread closed it
   * @param opsNs the GPU time of its ops, added up
   */
  public record Value(String value, Statistics uses, long ops, long opsNs) {}

  /**
   * One of the slowest instances.
   *
   * @param threadId null for a context or id
   * @param beginNs since the job's start
   * @param usual the median of each part among a few instances of its kind, if there are others
   * @param filter the options that narrow a command to it
   */
  public record Slow(
      String name,
      String process,
      @Nullable Long threadId,
      long beginNs,
      long durationNs,
      long ops,
      long opsNs,
      Parts parts,
      @Nullable Parts usual,
      Reason reason,
      List<String> filter) {}

  /**
   * The time of each {@link Part}. That of locks is null, and among the host's, without samples.
   */
  public record Parts(
      long gpuNs,
      long waitingForGpuNs,
      @Nullable Long locksNs,
      long gcNs,
      long hostNs,
      long betweenNs) {}

  /** The part that makes an instance slow and, where that is known, the code behind it. */
  public record Reason(Part part, @Nullable String what, @Nullable String line) {}
}
