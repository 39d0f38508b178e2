package dev.hiptrace.replay.findings;

import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.text.Units;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.GpuOp;
import java.util.List;

/** Copies so small that asking for them costs more than making them. */
final class TinyCopies implements Rule {
  private static final String RULE = "tiny-copies";
  private static final long TINY_BYTES = 16 << 10;
  private static final int MIN_COPIES = 200;

  private final CopyCosts<String> costs = new CopyCosts<>();

  @Override
  public void observe(ApiCall call) {
    // Captured into a graph, a call costs nothing when the graph runs.
    if (call.awaitsOp()
        && call.category() == ApiCall.Category.COPY
        && call.bytes().orElse(TINY_BYTES) < TINY_BYTES) {
      costs.add(call, RULE);
    }
  }

  @Override
  public void observeOther(GpuOp op) {
    costs.noteKernel(op);
  }

  @Override
  public void observe(GpuOp op) {
    costs.noteKernel(op);
    if (op.kind() == GpuOp.Kind.COPY && op.bytes().orElse(TINY_BYTES) < TINY_BYTES) {
      costs.add(op, RULE);
    }
  }

  @Override
  public List<Problem> conclude(Jvm jvm) {
    return costs.byCaller(jvm).stream()
        .filter(cost -> cost.site().count() >= MIN_COPIES)
        .map(cost -> cost.atStake(finding(cost)))
        .toList();
  }

  private static Problem finding(CopyCosts.Cost<String> cost) {
    Sites.Site<String> site = cost.site();
    return site.aboutTime(
            RULE,
            "Many tiny copies",
            "%s of %s on average %s"
                .formatted(
                    Units.count(site.count(), "copy"),
                    Units.bytes(site.bytes() / site.count()),
                    cost.describe()),
            "Gather the pieces in one buffer and copy that, or pass small values as kernel arguments.")
        .inFramework(
            "Keep small values on the GPU, and move many of them at once in one tensor or array.");
  }
}
