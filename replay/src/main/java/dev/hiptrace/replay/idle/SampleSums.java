package dev.hiptrace.replay.idle;

import dev.hiptrace.replay.job.Origin;
import dev.hiptrace.trace.HostSample;
import dev.hiptrace.trace.JavaPath;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Samples, added up by what they saw. */
final class SampleSums {
  /** How many more stacks all the sums of one analysis may tell apart. */
  static final class Room {
    private int left = 300_000;
    private boolean ranOut;

    boolean take() {
      ranOut |= left == 0;
      left = Math.max(0, left - 1);
      return !ranOut;
    }

    boolean ranOut() {
      return ranOut;
    }
  }

  record Sight(@Nullable JavaPath path, HostSample.State state, String lock) {
    IdleStack stack(long ns) {
      return new IdleStack(
          new Origin(path, Origin.Link.OWN_THREAD, null),
          Activities.isLockWait(state) ? Cause.LOCK : Cause.HOST,
          Activities.of(state, path, lock),
          ns);
    }
  }

  /** More is damage, and would overflow the sums. */
  private static final long MAX_WEIGHT_NS = 3_600_000_000_000L;

  private final Map<Sight, Long> weightsNs = new LinkedHashMap<>();
  private long count;
  private long totalNs;

  static long weightNs(HostSample sample) {
    return Math.max(0, Math.min(sample.weightNs(), MAX_WEIGHT_NS));
  }

  void add(HostSample sample, Room room) {
    Sight sight =
        new Sight(sample.path().orElse(null), sample.state(), sample.blocker().orElse(""));
    boolean fits = weightsNs.containsKey(sight) || room.take();
    weightsNs.merge(fits ? sight : new Sight(null, sight.state, ""), weightNs(sample), Long::sum);
    count++;
    totalNs += weightNs(sample);
  }

  Map<Sight, Long> weightsNs() {
    return weightsNs;
  }

  long count() {
    return count;
  }

  long totalNs() {
    return totalNs;
  }

  Stream<IdleStack> stacks(double scale) {
    return weightsNs.entrySet().stream()
        .map(sum -> sum.getKey().stack(Math.round(scale * sum.getValue().doubleValue())));
  }
}
