package dev.hiptrace.replay.idle;

/**
 * The threads that were seen waiting for a lock.
 *
 * @param waitedNs the sum over all of them
 * @param share that sum's part of their time
 * @param delayNs how much sooner they would be done if none had to wait
 * @param launches about how many ops were launched between the first wait and the last
 */
public record Waiters(int threads, long waitedNs, double share, long delayNs, long launches) {}
