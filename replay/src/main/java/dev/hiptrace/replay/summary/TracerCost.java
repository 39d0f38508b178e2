package dev.hiptrace.replay.summary;

import static java.util.Objects.requireNonNullElse;

import dev.hiptrace.replay.job.Coverage;
import dev.hiptrace.replay.job.GpuApi;
import dev.hiptrace.replay.text.PathTexts;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.ThreadRecord;
import java.util.List;

/**
 * Estimates the time that tracing added to the threads that called the GPU, from a trace's counts
 * and the costs in {@code docs/performance.md}.
 */
public final class TracerCost {
  /**
   * The time added, over all threads.
   *
   * @param overstatesIdle whether that time may be a notable part of the GPUs' idle time
   */
  public record Estimate(long addedNs, boolean overstatesIdle) {}

  /** What is added to a call that gives the GPU work, and to any other call that is followed. */
  private record Prices(long workNs, long otherNs) {}

  private static final Prices ON_CUDA = new Prices(1500, 250);
  private static final Prices ON_HIP = new Prices(700, 80);
  private static final long WALK_NS = 2000;
  private static final long FRAME_NS = 150;

  /** To be notable, the time must be this share of idle time, and of all the GPUs' time. */
  private static final double MIN_SHARE_OF_IDLE = 0.05;

  private static final double MIN_SHARE_OF_ALL = 0.01;

  private long addedNs;
  private long workByCallsNs;
  private long workByOpsNs;
  private long lastGraphLaunch;
  private final PathTexts<Integer> depths = new PathTexts<>(path -> path.frames().size());

  TracerCost() {}

  void add(ThreadRecord work) {
    if (work instanceof ApiCall call) {
      Prices prices = pricesOf(GpuApi.of(call));
      if (call.awaitsOp()) {
        workByCallsNs += prices.workNs;
      } else {
        addedNs += prices.otherNs;
      }
      if (call.walked()) {
        addedNs += WALK_NS + FRAME_NS * call.path().map(depths::of).orElse(0);
      }
    } else if (work instanceof GpuOp op && isOfAnotherCall(op)) {
      workByOpsNs +=
          op.callName()
              .map(GpuApi::ofFunction)
              .map(TracerCost::pricesOf)
              .map(Prices::workNs)
              .orElse(0L);
    }
  }

  /** A graph's ops come together, and share one call. */
  private boolean isOfAnotherCall(GpuOp op) {
    if (!op.inGraph()) {
      return true;
    }
    long before = lastGraphLaunch;
    lastGraphLaunch = op.correlationId().orElse(0);
    return lastGraphLaunch != before;
  }

  private static Prices pricesOf(GpuApi api) {
    return api == GpuApi.HIP ? ON_HIP : ON_CUDA;
  }

  /** Call after each JVM's records. A call that an option left out shows only by its ops. */
  void resolve(Coverage coverage) {
    addedNs += coverage.hasAllCalls() ? workByCallsNs : Math.max(workByCallsNs, workByOpsNs);
    workByCallsNs = 0;
    workByOpsNs = 0;
    lastGraphLaunch = 0;
  }

  Estimate estimate(List<Summary.Device> devices) {
    long idleNs =
        devices.stream().mapToLong(device -> requireNonNullElse(device.idleNs(), 0L)).sum();
    long allNs = idleNs + devices.stream().mapToLong(Summary.Device::busyNs).sum();
    double overstatedNs = (double) Math.min(addedNs, idleNs);
    return new Estimate(
        addedNs,
        overstatedNs > 0
            && overstatedNs >= MIN_SHARE_OF_IDLE * (double) idleNs
            && overstatedNs >= MIN_SHARE_OF_ALL * (double) allNs);
  }
}
