package dev.hiptrace.replay.report;

/**
 * A bar of the timeline: one record, or a block of short ones. Times count from the job's start.
 */
final class Slice {
  long beginNs;
  long endNs;
  long count = 1;
  long totalNs;
  long longestNs;

  /** Of a block, that of its longest record. */
  Labels.Entry label;

  Detail detail = Detail.NONE;

  /** How many reasons there are to keep this record out of blocks. */
  int pins;

  /** Of an op, the time since its launch call began. */
  long waitNs;

  Slice(long beginNs, long durationNs, Labels.Entry label) {
    this.beginNs = beginNs;
    this.label = label;
    endNs = beginNs + durationNs;
    totalNs = durationNs;
    longestNs = durationNs;
  }

  void absorb(Slice other) {
    beginNs = Math.min(beginNs, other.beginNs);
    endNs = Math.max(endNs, other.endNs);
    count += other.count;
    totalNs += other.totalNs;
    detail = Detail.NONE;
    if (other.longestNs > longestNs) {
      longestNs = other.longestNs;
      label = other.label;
    }
  }
}
