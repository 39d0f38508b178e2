package dev.hiptrace.replay.findings;

import com.carrotsearch.hppc.IntHashSet;
import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.job.Origin;
import dev.hiptrace.replay.job.Records;
import dev.hiptrace.replay.measure.Occupancy;
import dev.hiptrace.replay.text.KernelLabels;
import dev.hiptrace.replay.text.KernelNames;
import dev.hiptrace.replay.text.Units;
import dev.hiptrace.trace.GpuOp;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Costly kernels with too few blocks to give half of the device's units work. */
final class SmallGrids implements Rule {
  /** A shorter kernel's time is mostly latency, which more blocks would not cut. */
  private static final long MIN_KERNEL_NS = 20_000;

  private static final long MIN_SAVED_NS = 10_000_000;
  private static final double MIN_SHARE_OF_KERNELS = 0.1;
  private static final int MAX_KERNELS = 100_000;

  /** Of one line's small launches of one kernel. */
  private record Longest(long durationNs, Occupancy.Fit fit) {}

  private final Occupancy occupancy;
  private final IntHashSet devices = new IntHashSet();
  private final Map<List<Object>, Longest> longest = new HashMap<>();
  private long kernelsNs;
  private long smallNs;

  SmallGrids(Jvm jvm) {
    occupancy = new Occupancy(jvm);
  }

  @Override
  public void observe(GpuOp op) {
    if (op.kind() == GpuOp.Kind.KERNEL) {
      kernelsNs += Records.durationNs(op);
      if (isSmall(op)) {
        smallNs += Records.durationNs(op);
        devices.add(op.device().orElse(-1));
      }
    }
  }

  /** A collective's kernels are small on purpose, and spend their time waiting for other GPUs. */
  private boolean isSmall(GpuOp op) {
    return Records.durationNs(op) >= MIN_KERNEL_NS
        && unitShare(op) < UnitLoad.HALF
        && op.name().filter(name -> name.contains("nccl") || name.contains("rccl")).isEmpty();
  }

  /** A kernel of unknown shape is taken to fill the device. */
  private double unitShare(GpuOp op) {
    return occupancy.of(op).map(Occupancy.Fit::unitShare).orElse(1.0);
  }

  private boolean isCostly(long timeNs) {
    return timeNs >= MIN_SAVED_NS && timeNs >= MIN_SHARE_OF_KERNELS * (double) kernelsNs;
  }

  @Override
  public List<Problem> conclude(Jvm jvm) {
    // Kernels that are missing may have filled the rest of the device.
    if (!isCostly(smallNs) || !jvm.coverage().hasAllOps()) {
      return List.of();
    }
    UnitLoad load = new UnitLoad(jvm.trace().startNs(), jvm.trace().endNs(), devices.toArray());
    forEachKernel(jvm, op -> load.add(op, unitShare(op)));
    load.finish();
    Sites<String> sites = new Sites<>();
    forEachKernel(
        jvm,
        op -> {
          if (isSmall(op) && jvm.selection().includes(op)) {
            Occupancy.Fit fit = occupancy.of(op).orElseThrow();
            String kernel = op.name().orElse("a kernel");
            Origin origin = Sites.originOf(jvm, op);
            sites.add(origin, kernel, 1, load.savedNs(op, fit.unitShare()), 0);
            if (longest.size() < MAX_KERNELS) {
              longest.merge(
                  List.of(jvm.attribution().lineToFix(origin), kernel),
                  new Longest(Records.durationNs(op), fit),
                  (one, other) -> one.durationNs >= other.durationNs ? one : other);
            }
          }
        });
    return sites.byCaller(jvm).stream()
        .filter(site -> isCostly(site.timeNs()))
        .map(this::problem)
        .toList();
  }

  private static void forEachKernel(Jvm jvm, Consumer<GpuOp> action) {
    jvm.read(
        record -> {
          if (record instanceof GpuOp op && op.kind() == GpuOp.Kind.KERNEL) {
            action.accept(op);
          }
        });
  }

  private Problem problem(Sites.Site<String> site) {
    String name = KernelNames.demangle(site.key());
    KernelLabels labels = new KernelLabels(Stream.of(name));
    String evidence =
        "%s ran %s with too few blocks, and little ran beside it."
            .formatted(labels.of(name), Units.count(site.count(), "time"));
    Longest one = longest.get(List.of(site.caller(), site.key()));
    if (one != null) {
      evidence +=
          " Its longest launch, of %s, had %s for the GPU's %s compute units."
              .formatted(
                  Units.time(one.durationNs),
                  Units.count(one.fit.blocks(), "block"),
                  Units.count(one.fit.units()));
    }
    return site.aboutTime(
            "small-grid",
            "A kernel too small to fill the GPU",
            evidence + " The stake holds if the work can be spread over all of them.",
            "Split the work over more blocks, batch several inputs into one launch, or run independent launches on separate streams.")
        .inFramework("Use larger batches, or run independent work at the same time.")
        .withKernel(labels.ifShorter(name) == null ? null : name);
  }
}
