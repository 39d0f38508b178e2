package dev.hiptrace.replay.export;

import com.carrotsearch.hppc.LongStack;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;

/**
 * The tracks of one thread or stream. Slices on a Perfetto track must nest, so one that overlaps
 * another goes to a further track of the same name, which Perfetto shows as one.
 */
final class Lanes {
  /** Beyond this, slices share the last track and Perfetto may pair their ends wrongly. */
  private static final int MAX_LANES = 512;

  private static final class Lane {
    final long track;
    final LongStack openUntilNs = new LongStack();
    long lastBeginNs = Long.MIN_VALUE;

    Lane(long track) {
      this.track = track;
    }
  }

  private final LongSupplier newTrack;
  private final List<Lane> lanes = new ArrayList<>();

  Lanes(LongSupplier newTrack) {
    this.newTrack = newTrack;
  }

  /** Slices should come in the order in which they begin. */
  long trackFor(long beginNs, long endNs) {
    for (Lane lane : lanes) {
      if (take(lane, beginNs, endNs)) {
        return lane.track;
      }
    }
    if (lanes.size() < MAX_LANES) {
      lanes.add(new Lane(newTrack.getAsLong()));
      take(lanes.get(lanes.size() - 1), beginNs, endNs);
    }
    return lanes.get(lanes.size() - 1).track;
  }

  private static boolean take(Lane lane, long beginNs, long endNs) {
    if (beginNs < lane.lastBeginNs) {
      return false;
    }
    lane.lastBeginNs = beginNs;
    while (!lane.openUntilNs.isEmpty() && lane.openUntilNs.peek() <= beginNs) {
      lane.openUntilNs.discard();
    }
    boolean nests = lane.openUntilNs.isEmpty() || endNs <= lane.openUntilNs.peek();
    if (nests) {
      lane.openUntilNs.push(endNs);
    }
    return nests;
  }
}
