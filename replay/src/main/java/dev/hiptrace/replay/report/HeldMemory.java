package dev.hiptrace.replay.report;

import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.job.Selection;
import dev.hiptrace.replay.measure.Resources;
import dev.hiptrace.replay.measure.Resources.Resource;
import dev.hiptrace.replay.measure.Snapshot;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Turns the changes in one process's device memory into its tracks, and finds their peak. */
final class HeldMemory implements Resources.Listener {
  /** The buffers that were held when the process held most, on all its devices together. */
  record Peak(long timeNs, List<Resource> buffers) {}

  private record Level(long sinceNs, long bytes) {}

  private final Tracks tracks;
  private final Jvm jvm;
  private final Selection selection;
  private final Map<Integer, Level> levels = new TreeMap<>();
  private final Snapshot peak;
  private long peakBytes;

  HeldMemory(Tracks tracks, Jvm jvm) {
    this.tracks = tracks;
    this.jvm = jvm;
    selection = jvm.selection();
    peak = new Snapshot(Math.max(selection.fromNs(), jvm.trace().startNs()));
  }

  @Override
  public void released(Resource resource, long timeNs, long costNs) {
    peak.noteRelease(resource, timeNs);
  }

  @Override
  public void heldBytesChanged(int device, long timeNs, long heldBytes) {
    if (!jvm.filter().includesDevice(device) || timeNs >= selection.toNs()) {
      return;
    }
    Level before = levels.put(device, new Level(timeNs, heldBytes));
    if (before != null) {
      addStep(device, before, timeNs);
    }
    long allBytes = levels.values().stream().mapToLong(Level::bytes).sum();
    if (timeNs < selection.fromNs()) {
      peakBytes = allBytes;
    } else if (allBytes > peakBytes) {
      peakBytes = allBytes;
      peak.moveTo(timeNs);
    }
  }

  /** The last steps end with the trace: a process that has gone holds nothing. */
  Peak finish(Resources resources) {
    long endNs = jvm.trace().endNs();
    levels.forEach((device, level) -> addStep(device, level, Math.min(endNs, selection.toNs())));
    boolean hadGone = selection.fromNs() > endNs;
    return new Peak(
        peak.timeNs(),
        peak.alive(resources.unreleased())
            .filter(one -> !hadGone && one.kind() == Resources.Kind.DEVICE_BUFFER)
            .filter(one -> jvm.filter().includesDevice(one.device()))
            .toList());
  }

  private void addStep(int device, Level level, long endNs) {
    long beginNs = Math.max(level.sinceNs, selection.fromNs());
    if (beginNs <= endNs) {
      tracks.addMemory(jvm, device, jvm.sinceStart(beginNs), jvm.sinceStart(endNs), level.bytes);
    }
  }
}
