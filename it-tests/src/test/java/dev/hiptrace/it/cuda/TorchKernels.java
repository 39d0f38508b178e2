package dev.hiptrace.it.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.Lost;
import dev.hiptrace.trace.TimedRange;
import dev.hiptrace.trace.Trace;
import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;

/** The steps of one of {@link TorchLoops}' loops, and the kernels that a tool saw in them. */
record TorchKernels(long steps, long kernels, long kernelsNs) {
  static final TorchKernels NONE = new TorchKernels(0, 0, 0);

  /** A turn that was under PyTorch's profiler, with the time of its step. */
  record Profiled(double stepNs, TorchKernels seen) {}

  /** The profiler keeps every event in memory, so it is on for one turn at a time. */
  static Profiled profile(Contender contender, String loop, int warmUpMs, int turnMs)
      throws IOException {
    long stepsBefore = (long) contender.ask("steps", loop);
    contender.ask("profiler", "start_profiler");
    contender.ask(loop, warmUpMs);
    double stepNs = contender.ask(loop, turnMs);
    contender.ask("profiler", "stop");
    return new Profiled(
        stepNs,
        new TorchKernels(
            (long) contender.ask("steps", loop) - stepsBefore,
            (long) contender.ask("profiler", "profiled_kernels"),
            (long) contender.ask("profiler", "profiled_kernels_ns")));
  }

  /** Reads a trace, which must have lost nothing, and have a kernel for each launch. */
  static TorchKernels traced(Trace trace, String loop, long steps) throws IOException {
    TreeMap<Long, Long> turns = new TreeMap<>();
    trace.scan(
        record -> {
          if (record instanceof TimedRange range && range.name().equals(loop)) {
            turns.put(range.beginNs(), range.endNs());
          }
        });
    var seen =
        new Object() {
          long launches;
          long kernels;
          long kernelsNs;
        };
    trace.scan(
        record -> {
          switch (record) {
            case Lost lost ->
                throw new AssertionError("lost: " + lost.cause() + " " + lost.count());
            case ApiCall call
                when call.category() == ApiCall.Category.LAUNCH && holds(turns, call.beginNs()) ->
                seen.launches++;
            case GpuOp op
                when op.kind() == GpuOp.Kind.KERNEL
                    && holds(turns, op.callBeginNs().orElse(op.beginNs())) -> {
              seen.kernels++;
              seen.kernelsNs += op.endNs() - op.beginNs();
            }
            default -> {}
          }
        });
    assertThat(seen.kernels).as("kernels for the launches of " + loop).isEqualTo(seen.launches);
    return new TorchKernels(steps, seen.kernels, seen.kernelsNs);
  }

  private static boolean holds(TreeMap<Long, Long> turns, long timeNs) {
    Map.Entry<Long, Long> turn = turns.floorEntry(timeNs);
    return turn != null && timeNs <= turn.getValue();
  }

  TorchKernels plus(TorchKernels other) {
    return new TorchKernels(
        steps + other.steps, kernels + other.kernels, kernelsNs + other.kernelsNs);
  }

  double kernelsInStep() {
    return (double) kernels / steps;
  }

  double nsInStep() {
    return (double) kernelsNs / steps;
  }

  @Override
  public String toString() {
    return "%d steps, each with %.2f kernels that take %.1f us"
        .formatted(steps, kernelsInStep(), nsInStep() / 1000);
  }
}
