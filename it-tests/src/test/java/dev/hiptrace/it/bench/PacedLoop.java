package dev.hiptrace.it.bench;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;

/**
 * Makes a number of calls a second for a number of seconds. Prints the calls, the seconds that they
 * took, its resident megabytes after a tenth of them and at the end, and the bytes that it
 * allocated in between.
 */
final class PacedLoop {
  private PacedLoop() {}

  public static void main(String[] arguments) throws Throwable {
    long batchNs = 1_000_000_000L * CallLoop.BATCH / Long.parseLong(arguments[0]);
    long batches = Long.parseLong(arguments[1]) * 1_000_000_000L / batchNs;
    ThreadMXBean thread = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    CallLoop.batch(false);
    long beginNs = System.nanoTime();
    double earlyMb = 0;
    long allocatedBytes = 0;
    for (long batch = 0; batch < batches; batch++) {
      if (batch == batches / 10) {
        earlyMb = residentMb();
        allocatedBytes = thread.getCurrentThreadAllocatedBytes();
      }
      LockSupport.parkNanos(beginNs + batch * batchNs - System.nanoTime());
      CallLoop.batch(false);
    }
    allocatedBytes = thread.getCurrentThreadAllocatedBytes() - allocatedBytes;
    double seconds = (System.nanoTime() - beginNs) / 1e9;
    System.out.println(
        (batches + 1) * CallLoop.BATCH
            + " "
            + seconds
            + " "
            + earlyMb
            + " "
            + residentMb()
            + " "
            + allocatedBytes);
  }

  private static double residentMb() throws IOException {
    return Long.parseLong(
            Files.readString(Path.of("/proc/self/status"))
                .replaceAll("(?s).*VmRSS:\\s*(\\d+).*", "$1"))
        * 1024
        / 1e6;
  }
}
