package dev.hiptrace.replay.summary;

import dev.hiptrace.replay.measure.TimeSet;
import java.util.stream.LongStream;

/**
 * How the work and the memory of the processes on one GPU coincide. They are read one after the
 * other, so this keeps a picture of the whole time at a fixed resolution. Times are the job's.
 */
final class SharedGpu {
  private static final int INSTANTS = 1 << 23;
  private static final int MEMORY_SLOTS = 1 << 14;

  /** One process's use. */
  final class Part {
    private final TimeSet ownBusy = new TimeSet(beginNs, endNs, INSTANTS);
    private int slot = -1;
    private long heldBytes;
    private long peakInSlotBytes;

    void busy(long fromNs, long toNs) {
      ownBusy.add(fromNs, toNs);
    }

    /** Changes come in time order. */
    void holds(long timeNs, long bytes) {
      advanceTo(slotOf(timeNs));
      heldBytes = bytes;
      peakInSlotBytes = Math.max(peakInSlotBytes, bytes);
    }

    private void advanceTo(int next) {
      for (; slot < next; slot++) {
        if (slot >= 0) {
          heldBySlot[slot] += peakInSlotBytes;
        }
        peakInSlotBytes = heldBytes;
      }
    }

    /** A process that has exited holds nothing. */
    void finish(long exitNs) {
      advanceTo(Math.max(slot, slotOf(exitNs)) + 1);
      partsNs += ownBusy.totalNs();
      anyBusy.addAll(ownBusy);
    }
  }

  private final long beginNs;
  private final long endNs;
  private final TimeSet anyBusy;
  private final long[] heldBySlot = new long[MEMORY_SLOTS];
  private long partsNs;

  SharedGpu(long beginNs, long endNs) {
    this.beginNs = beginNs;
    this.endNs = endNs;
    anyBusy = new TimeSet(beginNs, endNs, INSTANTS);
  }

  /** -1 before the span. */
  private int slotOf(long timeNs) {
    double share = ((double) timeNs - (double) beginNs) / ((double) endNs - (double) beginNs);
    return timeNs < beginNs
        ? -1
        : (int) Math.max(0, Math.min(share * MEMORY_SLOTS, MEMORY_SLOTS - 1));
  }

  /** By how much the processes' busy times add up to more than the GPU's. */
  long overlapNs() {
    return partsNs - anyBusy.totalNs();
  }

  long peakBytes() {
    return LongStream.of(heldBySlot).max().orElseThrow();
  }
}
