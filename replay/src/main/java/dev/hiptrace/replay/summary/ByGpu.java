package dev.hiptrace.replay.summary;

import dev.hiptrace.replay.job.Gpus;
import dev.hiptrace.replay.job.Jvm;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes one row of each GPU, however many processes used it. */
final class ByGpu {
  private record Sharing(long overlapNs, long peakBytes) {}

  private final Gpus gpus;
  private final List<DeviceUse> uses = new ArrayList<>();
  private final Set<Jvm> read = new HashSet<>();
  private final Map<Gpus.Gpu, SharedGpu> underWay = new HashMap<>();
  private final Map<Gpus.Gpu, Sharing> sharings = new HashMap<>();

  ByGpu(Gpus gpus) {
    this.gpus = gpus;
  }

  /** Those that share GPUs come together, so that few GPUs are under way at a time. */
  Comparator<Jvm> readingOrder() {
    return Comparator.comparingInt(jvm -> gpus.of(jvm, 0).views().get(0).jvm().number());
  }

  /** Null if no other process can see the device. */
  SharedGpu.@Nullable Part partOf(Jvm jvm, int ordinal) {
    Gpus.Gpu gpu = gpus.of(jvm, ordinal);
    return gpu.isShared() ? underWay.computeIfAbsent(gpu, this::begin).new Part() : null;
  }

  private SharedGpu begin(Gpus.Gpu gpu) {
    long beginNs = Long.MAX_VALUE;
    long endNs = Long.MIN_VALUE;
    for (Gpus.View view : gpu.views()) {
      beginNs = Math.min(beginNs, view.jvm().align(view.jvm().trace().startNs()));
      endNs = Math.max(endNs, view.jvm().align(view.jvm().trace().endNs()));
    }
    return new SharedGpu(beginNs, endNs);
  }

  /** Call once for each JVM. */
  void add(Jvm jvm, List<DeviceUse> ofJvm) {
    uses.addAll(ofJvm);
    read.add(jvm);
    Map.copyOf(underWay)
        .forEach(
            (gpu, shared) -> {
              if (gpu.views().stream().allMatch(view -> read.contains(view.jvm()))) {
                sharings.put(gpu, new Sharing(shared.overlapNs(), shared.peakBytes()));
                underWay.remove(gpu);
              }
            });
  }

  List<Summary.Device> rows() {
    uses.sort(Comparator.comparingInt(use -> use.view().jvm().number()));
    Map<Gpus.Gpu, List<DeviceUse>> byGpu = new LinkedHashMap<>();
    for (DeviceUse use : uses) {
      Gpus.Gpu gpu = gpus.of(use.view().jvm(), use.view().ordinal());
      byGpu.computeIfAbsent(gpu, unused -> new ArrayList<>()).add(use);
    }
    return byGpu.entrySet().stream().map(e -> row(e.getKey(), e.getValue())).toList();
  }

  private Summary.Device row(Gpus.Gpu gpu, List<DeviceUse> users) {
    DeviceUse first = users.get(0);
    long busyNs = first.busyNs();
    Long idleNs = first.idleNs();
    long peakBytes = first.peakBytes();
    if (users.size() > 1) {
      Sharing sharing = sharings.getOrDefault(gpu, new Sharing(0, 0));
      busyNs =
          Math.max(
              users.stream().mapToLong(DeviceUse::busyNs).sum() - sharing.overlapNs,
              users.stream().mapToLong(DeviceUse::busyNs).max().orElseThrow());
      idleNs =
          users.stream().allMatch(DeviceUse::isGapless)
              ? Math.max(0, observedNs(users) - busyNs)
              : null;
      peakBytes = sharing.peakBytes;
    }
    return new Summary.Device(
        first.view().jvm().label(),
        users.stream().map(use -> use.view().jvm().label()).toList(),
        first.view().jvm().host(),
        first.view().ordinal() < 0 ? null : first.view().ordinal(),
        gpu.property("name").orElse(null),
        gpu.property("architecture").orElse(null),
        gpu.property("pciAddress").orElse(null),
        users.stream().mapToLong(DeviceUse::ops).sum(),
        busyNs,
        idleNs,
        peakBytes);
  }

  /** From the first op to the last, without the times between processes that none was tracing. */
  private static long observedNs(List<DeviceUse> users) {
    List<DeviceUse> inOrder =
        users.stream()
            .filter(DeviceUse::hasTimedOps)
            .sorted(Comparator.comparingLong(DeviceUse::firstNs))
            .toList();
    long observedNs = 0;
    long untilNs = inOrder.isEmpty() ? 0 : inOrder.get(0).firstNs();
    for (DeviceUse use : inOrder) {
      if (use.firstNs() > untilNs && !anyWasOn(users, untilNs, use.firstNs())) {
        untilNs = use.firstNs();
      }
      observedNs += Math.max(0, use.lastNs() - untilNs);
      untilNs = Math.max(untilNs, use.lastNs());
    }
    return observedNs;
  }

  private static boolean anyWasOn(List<DeviceUse> users, long beginNs, long endNs) {
    return users.stream()
        .map(use -> use.view().jvm())
        .anyMatch(jvm -> jvm.coverage().wasOn(beginNs - jvm.align(0), endNs - jvm.align(0)));
  }
}
