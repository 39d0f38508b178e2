package dev.hiptrace.it.bench;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.Locale;
import java.util.concurrent.locks.LockSupport;

/**
 * Makes a number of calls a second for a number of seconds. Prints the calls, the seconds that they
 * took, its resident megabytes after a tenth, a half and all of them, and the bytes that it
 * allocated after the first tenth.
 */
final class PacedLoop {
  private static final ThreadMXBean THREAD = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  private PacedLoop() {}

  public static void main(String[] arguments) throws Throwable {
    long batchNs = 1_000_000_000L * CallLoop.BATCH / Long.parseLong(arguments[0]);
    long batches = Long.parseLong(arguments[1]) * 1_000_000_000L / batchNs;
    CallLoop.batch(false);
    long beginNs = System.nanoTime();
    long tenth = batches / 10;
    run(beginNs, batchNs, 0, tenth);
    double earlyMb = Resident.megabytes();
    long allocatedBytes = run(beginNs, batchNs, tenth, batches / 2);
    double halfwayMb = Resident.megabytes();
    allocatedBytes += run(beginNs, batchNs, batches / 2, batches);
    double seconds = (System.nanoTime() - beginNs) / 1e9;
    System.out.printf(
        Locale.ROOT,
        "%d %f %f %f %f %d%n",
        (batches + 1) * CallLoop.BATCH,
        seconds,
        earlyMb,
        halfwayMb,
        Resident.megabytes(),
        allocatedBytes);
  }

  /** Returns the bytes that it allocated. */
  private static long run(long beginNs, long batchNs, long first, long end) throws Throwable {
    long beforeBytes = THREAD.getCurrentThreadAllocatedBytes();
    for (long batch = first; batch < end; batch++) {
      LockSupport.parkNanos(beginNs + batch * batchNs - System.nanoTime());
      CallLoop.batch(false);
    }
    return THREAD.getCurrentThreadAllocatedBytes() - beforeBytes;
  }
}
