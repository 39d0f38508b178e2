package dev.hiptrace.replay.report;

import dev.hiptrace.replay.job.Records;
import dev.hiptrace.replay.job.Selection;
import dev.hiptrace.replay.measure.BusyTime;
import dev.hiptrace.trace.GpuOp;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/**
 * When each device was busy between {@code --from} and {@code --to}. Of the time outside it keeps
 * only the nearest work, so that a gap at either end is whole and no other takes up room.
 */
final class ShownWork {
  private final Selection selection;
  private final Map<Integer, BusyTime> byDevice = new TreeMap<>();
  private final Map<Integer, Long> lastEndsBeforeNs = new HashMap<>();
  private final Map<Integer, Long> firstBeginsAfterNs = new HashMap<>();

  ShownWork(Selection selection) {
    this.selection = selection;
  }

  /** Takes every op, whether or not it passes the filter. */
  void add(GpuOp op) {
    if (!Records.isTimed(op) || !Records.occupiesGpu(op)) {
      return;
    }
    int device = op.device().orElse(-1);
    if (Records.endNs(op) <= selection.fromNs()) {
      lastEndsBeforeNs.merge(device, Records.endNs(op), Math::max);
    } else if (op.beginNs() >= selection.toNs()) {
      firstBeginsAfterNs.merge(device, op.beginNs(), Math::min);
    } else {
      of(device).add(op);
    }
  }

  /** Call once, after the last op. */
  Map<Integer, BusyTime> byDevice() {
    lastEndsBeforeNs.forEach((device, ns) -> of(device).add(ns, ns));
    firstBeginsAfterNs.forEach((device, ns) -> of(device).add(ns, ns));
    return byDevice;
  }

  private BusyTime of(int device) {
    return byDevice.computeIfAbsent(device, unused -> new BusyTime());
  }
}
