package dev.hiptrace.replay.report;

import dev.hiptrace.replay.job.Jvm;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Slices on lanes, within a fixed budget. When the budget is used up, the resolution doubles. */
final class Timeline {
  private static final int MAX_SLICES = 420_000;

  /** Merging goes on to this many, since blocks take more room in the file than records. */
  private static final int MAX_MERGED_SLICES = 280_000;

  private static final int MAX_LANES_OF_A_KIND = 200;
  private static final int MAX_SHARED_DETAILS = 50_000;

  /** The id of the lane that a process's further streams or threads share. */
  private static final long OTHERS = Long.MAX_VALUE;

  private final Labels labels = new Labels();
  private final Map<Lane.Key, Lane> lanes = new LinkedHashMap<>();
  private final int[] laneCounts = new int[LaneKind.values().length];
  private final Map<Detail, Detail> sharedDetails = new HashMap<>();
  private long resolutionNs;
  private int sliceCount;

  Lane lane(Lane.Key key, Supplier<String> name) {
    Lane known = lanes.get(key);
    if (known != null) {
      return known;
    }
    LaneKind kind = key.kind();
    if ((kind == LaneKind.STREAM || kind.isOfThread())
        && laneCounts[kind.ordinal()] == MAX_LANES_OF_A_KIND) {
      return lanes.computeIfAbsent(
          others(key.jvm(), kind),
          shared -> new Lane(shared, kind.isOfThread() ? "other threads" : "other streams"));
    }
    laneCounts[kind.ordinal()]++;
    return lanes.computeIfAbsent(key, unused -> new Lane(key, name.get()));
  }

  private static Lane.Key others(Jvm jvm, LaneKind kind) {
    return new Lane.Key(jvm, kind, kind.isOfGpu() ? Integer.MAX_VALUE : -1, OTHERS);
  }

  /** The lane that has a thread's calls, if any has. */
  @Nullable Lane callsOf(Jvm jvm, long threadId) {
    Lane own = lanes.get(new Lane.Key(jvm, LaneKind.CALLS, -1, threadId));
    return own != null ? own : lanes.get(others(jvm, LaneKind.CALLS));
  }

  Labels labels() {
    return labels;
  }

  /** Asks for the detail only if the slice stays out of a block. */
  void add(Lane lane, Slice slice, Supplier<Detail> detail) {
    slice.label.count(slice);
    if (!lane.add(slice, resolutionNs)) {
      return;
    }
    if (sharedDetails.size() == MAX_SHARED_DETAILS) {
      sharedDetails.clear();
    }
    slice.detail = sharedDetails.computeIfAbsent(detail.get(), same -> same);
    if (++sliceCount > MAX_SLICES) {
      coarsen();
    }
  }

  private void coarsen() {
    while (sliceCount > MAX_MERGED_SLICES && resolutionNs < Long.MAX_VALUE / 2) {
      resolutionNs = Math.max(1000, 2 * resolutionNs);
      merge();
    }
  }

  private void merge() {
    lanes.values().forEach(lane -> lane.merge(resolutionNs));
    sliceCount = lanes.values().stream().mapToInt(lane -> lane.slices().size()).sum();
  }

  /** Call after the last slice. Each lane is then sorted by time. */
  Collection<Lane> finish() {
    merge();
    if (resolutionNs > 0) {
      coarsen();
    }
    return lanes.values();
  }

  /** Zero if nothing was merged. */
  long resolutionNs() {
    return resolutionNs;
  }
}
