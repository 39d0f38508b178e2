package dev.hiptrace.replay.measure;

import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.job.Records;
import dev.hiptrace.trace.GpuOp;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * When one device had work: the union of its ops' times, which come in no order. To bound memory,
 * the shortest of the older gaps are forgotten and only their sum is kept. An op that arrives over
 * 32,768 gaps late may then add less busy time than it should.
 */
public final class BusyTime {
  /** A time in which tracing was on and the device is known to have had no work. */
  public record Gap(long beginNs, long endNs) {
    public long durationNs() {
      return endNs - beginNs;
    }
  }

  private static final int CAPACITY = 1 << 18;
  private static final int RECENT = CAPACITY / 8;

  // Begins and ends can be sorted apart: the union depends only on how many are open at a time.
  private long[] begins = new long[64];
  private long[] ends = new long[64];
  private int size;
  private long forgottenNs;
  private long forgetBelowNs;
  private long forgottenUpToNs;

  public void add(GpuOp op) {
    if (Records.isTimed(op) && Records.occupiesGpu(op)) {
      add(op.beginNs(), Records.endNs(op));
    }
  }

  public void add(long beginNs, long endNs) {
    if (size == CAPACITY) {
      compact();
    } else if (size == begins.length) {
      begins = Arrays.copyOf(begins, 2 * size);
      ends = Arrays.copyOf(ends, 2 * size);
    }
    begins[size] = beginNs;
    ends[size++] = endNs;
  }

  private void compact() {
    unite();
    for (long limitNs = Math.max(1000, forgetBelowNs); size > CAPACITY / 2; limitNs *= 2) {
      forgetBelowNs = limitNs;
      join(limitNs, size - RECENT);
    }
  }

  private void unite() {
    Arrays.sort(begins, 0, size);
    Arrays.sort(ends, 0, size);
    join(1, size);
  }

  /** Joins neighbours, among the first {@code count}, that lie less than {@code limitNs} apart. */
  private void join(long limitNs, int count) {
    int last = 0;
    for (int i = 1; i < size; i++) {
      long gapNs = begins[i] - ends[last];
      if (gapNs >= limitNs || i >= count) {
        begins[++last] = begins[i];
      } else if (gapNs > 0) {
        forgottenNs += gapNs;
        forgottenUpToNs = Math.max(forgottenUpToNs, begins[i]);
      }
      ends[last] = ends[i];
    }
    size = Math.min(size, last + 1);
  }

  public long busyNs() {
    unite();
    long busyNs = -forgottenNs;
    for (int i = 0; i < size; i++) {
      busyNs += ends[i] - begins[i];
    }
    return busyNs;
  }

  /** The time between ops, or null if the trace may lack ops that ran then. */
  public @Nullable Long idleNs(Jvm jvm) {
    boolean forgottenGapsAreIdle =
        forgetBelowNs <= jvm.coverage().shortestPauseNs()
            && forgottenUpToNs <= jvm.unreported().firstBeginNs();
    return knowsAllWork(jvm) && forgottenGapsAreIdle
        ? forgottenNs + gaps(jvm).stream().mapToLong(Gap::durationNs).sum()
        : null;
  }

  /** The gaps that were not forgotten, in order. */
  public List<Gap> gaps(Jvm jvm) {
    if (!knowsAllWork(jvm)) {
      return List.of();
    }
    unite();
    long knownUntilNs = jvm.unreported().firstBeginNs();
    long knownFromNs = jvm.coverage().agedUntilNs();
    return IntStream.range(1, size)
        .filter(i -> begins[i] > knownFromNs)
        .mapToObj(i -> new Gap(Math.max(ends[i - 1], knownFromNs), begins[i]))
        .filter(gap -> gap.endNs <= knownUntilNs && jvm.coverage().wasOn(gap.beginNs, gap.endNs))
        .toList();
  }

  private static boolean knowsAllWork(Jvm jvm) {
    return jvm.coverage().hasAllOps() && jvm.unreported().complete();
  }
}
