package dev.hiptrace.replay.report;

import dev.hiptrace.replay.job.Jvm;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** One lane's slices. Short ones of one category that begin in the same step become a block. */
final class Lane {
  /** The id is a stream's or a thread's, and the device is -1 for a lane that is no GPU's. */
  record Key(Jvm jvm, LaneKind kind, int device, long id) {}

  private static final Comparator<Slice> OUTER_FIRST =
      Comparator.<Slice>comparingLong(slice -> slice.beginNs)
          .thenComparingLong(slice -> -slice.endNs);

  final Key key;
  final String name;
  private final Map<Category, Slice> openBlocks = new EnumMap<>(Category.class);
  private List<Slice> slices = new ArrayList<>();

  Lane(Key key, String name) {
    this.key = key;
    this.name = name;
  }

  /** Returns false if the slice went into a block. */
  boolean add(Slice slice, long resolutionNs) {
    if (slice.longestNs < resolutionNs && slice.pins == 0) {
      Category category = slice.label.key.category();
      Slice block = openBlocks.get(category);
      if (block != null
          && Math.floorDiv(block.beginNs, resolutionNs)
              == Math.floorDiv(slice.beginNs, resolutionNs)) {
        block.absorb(slice);
        return false;
      }
      openBlocks.put(category, slice);
    }
    return slices.add(slice);
  }

  /** Sorts the slices, and merges all that this resolution allows. */
  void merge(long resolutionNs) {
    List<Slice> before = slices;
    before.sort(OUTER_FIRST);
    slices = new ArrayList<>();
    openBlocks.clear();
    before.forEach(slice -> add(slice, resolutionNs));
  }

  List<Slice> slices() {
    return slices;
  }
}
