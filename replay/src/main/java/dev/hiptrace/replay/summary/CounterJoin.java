package dev.hiptrace.replay.summary;

import dev.hiptrace.replay.job.Gpus;
import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.job.Origin;
import dev.hiptrace.replay.job.Records;
import dev.hiptrace.replay.text.KernelNames;
import dev.hiptrace.replay.text.Units;
import dev.hiptrace.trace.CounterSample;
import dev.hiptrace.trace.Direction;
import dev.hiptrace.trace.GpuOp;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Joins samples of the GPUs' counters to kernels. Ops come in no order, so the first pass keeps the
 * samples and a second finds what ran during each. Without samples there is no second pass.
 */
final class CounterJoin {
  /** About 90 MB, and 100 seconds of one GPU. */
  private static final int MAX_SAMPLES = 500_000;

  private static final int MAX_KERNELS = 200_000;

  private record Site(Origin origin, String symbol) {}

  private final Gpus gpus;
  private final Map<Gpus.View, CounterSeries> series = new HashMap<>();
  private final Map<KernelKey, KernelCounters> kernels = new HashMap<>();
  private int kept;
  private int thinnings;

  CounterJoin(Gpus gpus) {
    this.gpus = gpus;
  }

  void add(Jvm jvm, CounterSample sample) {
    CounterSeries ofDevice =
        series.computeIfAbsent(new Gpus.View(jvm, sample.device().orElse(-1)), this::newSeries);
    if (ofDevice.offer(sample, jvm.align(sample.beginNs())) && ++kept > MAX_SAMPLES) {
      thinnings++;
      series.values().forEach(CounterSeries::thin);
      kept = series.values().stream().mapToInt(each -> each.samples().size()).sum();
      jvm.coverage()
          .noteLimit(
              "Verdicts rest on at most %s of the counters, spread evenly."
                  .formatted(Units.count(MAX_SAMPLES, "sample")));
    }
  }

  private CounterSeries newSeries(Gpus.View view) {
    CounterSeries made =
        new CounterSeries(
            gpus.of(view.jvm(), view.ordinal())
                .property("dramBytesPerSecond")
                .filter(text -> text.matches("\\d{1,18}"))
                .map(Long::parseLong)
                .orElse(0L));
    for (int i = 0; i < thinnings; i++) {
      made.thin();
    }
    return made;
  }

  /** Call once, after all JVMs have been read. Only the longest kernels can be estimated. */
  void readOps(List<Jvm> jvms, List<KernelKey> longest) {
    for (KernelKey key : series.isEmpty() ? List.<KernelKey>of() : longest) {
      kernels.put(key, new KernelCounters(kernels.size()));
    }
    jvms.forEach(this::readOps);
  }

  /** An op that a filter hides still disturbs others. */
  private void readOps(Jvm jvm) {
    if (series.keySet().stream().noneMatch(view -> isVisible(view, jvm))) {
      return;
    }
    Map<Integer, List<CounterSeries>> byOrdinal = new HashMap<>();
    Map<Site, KernelCounters> bySite = new HashMap<>();
    jvm.read(
        record -> {
          if (record instanceof GpuOp op && Records.isTimed(op) && movesCounters(op)) {
            KernelCounters kernel =
                op.kind() == GpuOp.Kind.KERNEL && jvm.selection().includes(op)
                    ? kernel(jvm, op, bySite)
                    : null;
            for (CounterSeries samples :
                byOrdinal.computeIfAbsent(op.device().orElse(-1), at -> seriesOf(jvm, at))) {
              ran(kernel, samples, jvm.align(op.beginNs()), jvm.align(Records.endNs(op)));
            }
          }
        });
  }

  private boolean isVisible(Gpus.View sampled, Jvm jvm) {
    return gpus.of(sampled.jvm(), sampled.ordinal()).views().stream()
        .anyMatch(view -> view.jvm().equals(jvm));
  }

  private List<CounterSeries> seriesOf(Jvm jvm, int ordinal) {
    return gpus.of(jvm, ordinal).views().stream()
        .map(series::get)
        .filter(Objects::nonNull)
        .toList();
  }

  /** A copy over PCIe takes no SM, and next to nothing of the DRAM's bandwidth. */
  private static boolean movesCounters(GpuOp op) {
    return Records.isWork(op)
        && op.direction().orElse(Direction.DEVICE_TO_DEVICE) == Direction.DEVICE_TO_DEVICE;
  }

  private @Nullable KernelCounters kernel(Jvm jvm, GpuOp op, Map<Site, KernelCounters> bySite) {
    Site site = new Site(jvm.attribution().originOf(op), op.name().orElse("kernel"));
    KernelCounters kernel = bySite.get(site);
    if (kernel == null && Math.max(bySite.size(), kernels.size()) < MAX_KERNELS) {
      KernelKey key =
          new KernelKey(KernelNames.demangle(site.symbol), jvm.attribution().caller(site.origin));
      kernel = kernels.computeIfAbsent(key, unused -> new KernelCounters(CounterFit.OTHERS));
      bySite.put(site, kernel);
    }
    return kernel;
  }

  private static void ran(
      @Nullable KernelCounters kernel, CounterSeries samples, long beginNs, long endNs) {
    samples.forEachDuring(
        beginNs,
        endNs,
        sample -> {
          long ns = Math.min(endNs, sample.endNs) - Math.max(beginNs, sample.beginNs);
          sample.ran(kernel, ns);
          if (kernel != null) {
            kernel.ranDuring(sample, ns);
          }
        });
  }

  /** Call once, after all ops have been read. */
  Map<KernelKey, Summary.Limit> limits() {
    if (series.isEmpty()) {
      return Map.of();
    }
    CounterFit fit = new CounterFit();
    for (CounterSeries samples : series.values()) {
      for (CounterSeries.Sample sample : samples.samples()) {
        fit.add(sample, samples.dramBytesPerSecond);
        if (sample.kernel != null) {
          sample.kernel.addIfClean(sample, samples.dramBytesPerSecond);
        }
      }
    }
    series.clear();
    fit.solve();
    Map<KernelKey, Summary.Limit> limits = new HashMap<>();
    kernels.forEach((key, kernel) -> limits.put(key, kernel.limit(fit)));
    return limits;
  }
}
