package dev.hiptrace.replay.findings;

/**
 * Adds up the times of something that repeats. The first time through, a runtime sets up devices,
 * queues and code, which no fix saves, so that one counts for no more than the others' mean.
 */
final class SteadySum {
  private long count;
  private long totalNs;
  private long firstBeginNs = Long.MAX_VALUE;
  private long firstNs;

  void add(long beginNs, long ns) {
    count++;
    totalNs += ns;
    if (beginNs < firstBeginNs) {
      firstBeginNs = beginNs;
      firstNs = ns;
    }
  }

  long count() {
    return count;
  }

  long totalNs() {
    long othersNs = totalNs - firstNs;
    return count < 2 ? totalNs : othersNs + Math.min(firstNs, othersNs / (count - 1));
  }
}
