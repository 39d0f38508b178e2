package dev.hiptrace.replay.export;

import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.job.Records;
import dev.hiptrace.replay.job.Selection;
import dev.hiptrace.replay.measure.Resources;
import dev.hiptrace.trace.ApiCall;
import java.util.HashMap;
import java.util.Map;

/** A counter of all the bytes that a JVM holds on each device, over the selected time. */
final class PerfettoMemory implements Resources.Listener {
  private final Jvm jvm;
  private final Selection selection;
  private final PerfettoWriter out;
  private final long processTrack;
  private final Map<Integer, Long> tracks = new HashMap<>();
  private final Map<Integer, Long> heldAtFrom = new HashMap<>();

  private PerfettoMemory(Jvm jvm, PerfettoWriter out, long processTrack) {
    this.jvm = jvm;
    this.out = out;
    this.processTrack = processTrack;
    selection = jvm.selection();
  }

  static void write(Jvm jvm, PerfettoWriter out, long processTrack) {
    PerfettoMemory memory = new PerfettoMemory(jvm, out, processTrack);
    Resources resources = new Resources(memory);
    jvm.read(
        record -> {
          if (record instanceof ApiCall call) {
            resources.add(call);
          }
        });
    resources.finish(jvm.coverage());
    memory.writeStart();
  }

  @Override
  public void heldBytesChanged(int device, long timeNs, long heldBytes) {
    if (!jvm.filter().includesDevice(device) || timeNs >= selection.toNs()) {
      return;
    }
    if (timeNs < selection.fromNs()) {
      heldAtFrom.put(device, heldBytes);
    } else {
      writeStart();
      write(device, timeNs, heldBytes);
    }
  }

  private void writeStart() {
    heldAtFrom.forEach((device, bytes) -> write(device, selection.fromNs(), bytes));
    heldAtFrom.clear();
  }

  private void write(int device, long timeNs, long heldBytes) {
    long track =
        tracks.computeIfAbsent(
            device, unused -> out.bytesTrack(processTrack, Records.deviceName(device) + " memory"));
    out.count(track, jvm.align(timeNs), heldBytes);
  }
}
