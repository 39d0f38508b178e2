package dev.hiptrace.replay.export;

import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.job.Records;
import dev.hiptrace.replay.print.RecordWords;
import dev.hiptrace.trace.CounterSample;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The counter tracks of one device. Samples must come in time order. */
final class PerfettoCounters {
  private static final CounterSample.Unit[] UNITS = CounterSample.Unit.values();

  private final Jvm jvm;
  private final PerfettoWriter out;
  private final List<Long> tracks = new ArrayList<>();
  private final double[] shown = new double[UNITS.length + 2];
  private long sampledUntilNs;

  PerfettoCounters(Jvm jvm, int device, PerfettoWriter out, long processTrack) {
    this.jvm = jvm;
    this.out = out;
    String prefix = Records.deviceName(device) + " ";
    for (CounterSample.Unit unit : UNITS) {
      tracks.add(out.counterTrack(processTrack, prefix + RecordWords.title(unit), "%"));
    }
    tracks.add(out.counterTrack(processTrack, prefix + "PCIe read", "GB/s"));
    tracks.add(out.counterTrack(processTrack, prefix + "PCIe write", "GB/s"));
    Arrays.fill(shown, Double.NaN);
  }

  void add(CounterSample sample) {
    long durationNs = Math.max(1, Records.durationNs(sample));
    if (sampledUntilNs != 0 && sample.beginNs() - sampledUntilNs > durationNs / 2) {
      endRun();
    }
    for (CounterSample.Unit unit : UNITS) {
      show(unit.ordinal(), sample.beginNs(), 100 * sample.share(unit));
    }
    show(UNITS.length, sample.beginNs(), (double) sample.pcieReadBytes() / (double) durationNs);
    show(
        UNITS.length + 1, sample.beginNs(), (double) sample.pcieWriteBytes() / (double) durationNs);
    sampledUntilNs = Records.endNs(sample);
  }

  /** Perfetto would draw the last values on, through a time that has no samples. */
  void endRun() {
    for (int i = 0; i < shown.length; i++) {
      show(i, sampledUntilNs, 0);
    }
  }

  private void show(int index, long timeNs, double value) {
    if (value != shown[index]) {
      shown[index] = value;
      out.measure(tracks.get(index), jvm.align(timeNs), value);
    }
  }
}
