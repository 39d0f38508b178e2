package dev.hiptrace.replay.findings;

import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.job.Origin;
import dev.hiptrace.replay.job.Records;
import dev.hiptrace.replay.text.Units;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.Migration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Kernels that stood still while the driver fetched the managed memory that they touched. */
final class PageMigrations implements Rule {
  private static final long MIN_SAVED_NS = 5_000_000;
  private static final int MAX_EVENTS = 500_000;

  /** Faults, and moves to the device. Those of one kernel add up to one of these. */
  private record Paging(long waitNs, long moveNs, long bytes) {
    static final Paging NONE = new Paging(0, 0, 0);

    Paging plus(Paging other) {
      return new Paging(waitNs + other.waitNs, moveNs + other.moveNs, bytes + other.bytes);
    }
  }

  private final Map<Integer, TreeMap<Long, Paging>> byDeviceAndTime = new HashMap<>();
  private long events;
  private long waitNs;
  private long bytesToHost;

  @Override
  public void observe(Migration migration) {
    long durationNs = Records.durationNs(migration);
    switch (migration.kind()) {
      case DEVICE_FAULTS -> keep(migration, new Paging(durationNs, 0, 0));
      case TO_DEVICE, BETWEEN_DEVICES ->
          keep(migration, new Paging(0, durationNs, migration.bytes()));
      case TO_HOST -> bytesToHost += migration.bytes();
      case HOST_FAULT -> {}
    }
  }

  private void keep(Migration migration, Paging paging) {
    waitNs += paging.waitNs;
    if (++events <= MAX_EVENTS) {
      byDeviceAndTime
          .computeIfAbsent(migration.device().orElse(-1), unused -> new TreeMap<>())
          .merge(migration.beginNs() + Records.durationNs(migration) / 2, paging, Paging::plus);
    }
  }

  @Override
  public List<Problem> conclude(Jvm jvm) {
    if (waitNs < MIN_SAVED_NS) {
      return List.of();
    }
    if (events > MAX_EVENTS) {
      jvm.coverage()
          .noteLimit(
              "page-migration looked at only %s of %s faults and moves."
                  .formatted(Units.count(MAX_EVENTS), Units.count(events)));
    }
    Sites<Boolean> sites = new Sites<>();
    jvm.read(
        record -> {
          if (record instanceof GpuOp op && op.kind() == GpuOp.Kind.KERNEL) {
            Paging paging = claim(op);
            if (paging.waitNs > 0 && jvm.selection().includes(op)) {
              Origin origin = Sites.originOf(jvm, op);
              // A prefetch would have to move the bytes too.
              long savedNs = Math.min(paging.waitNs, Records.durationNs(op)) - paging.moveNs;
              sites.add(origin, true, 1, Math.max(0, savedNs), paging.bytes);
            }
          }
        });
    return sites.byCaller(jvm).stream()
        .filter(site -> site.timeNs() >= MIN_SAVED_NS)
        .map(this::problem)
        .toList();
  }

  /** A fault does not name its kernel, so of kernels that run together one gets it. */
  private Paging claim(GpuOp kernel) {
    TreeMap<Long, Paging> byTime = byDeviceAndTime.get(kernel.device().orElse(-1));
    if (byTime == null) {
      return Paging.NONE;
    }
    Map<Long, Paging> during = byTime.subMap(kernel.beginNs(), Records.endNs(kernel));
    Paging sum = during.values().stream().reduce(Paging.NONE, Paging::plus);
    during.clear();
    return sum;
  }

  private Problem problem(Sites.Site<Boolean> site) {
    String evidence =
        "%s waited for pages of managed memory, and %s moved to the GPU meanwhile."
                .formatted(Units.count(site.count(), "kernel"), Units.bytes(site.bytes()))
            + (bytesToHost == 0
                ? ""
                : " In the whole process, "
                    + Units.bytes(bytesToHost)
                    + " moved back to the host.");
    return site.aboutTime(
            "page-migration",
            "Kernels wait for managed memory",
            evidence,
            "Prefetch the buffer before the launch (cudaMemPrefetchAsync), touch it less on the host, or use device memory and copies.")
        .inFramework(
            "Switch off the framework's managed or unified memory, or read the data on the host less often.");
  }
}
