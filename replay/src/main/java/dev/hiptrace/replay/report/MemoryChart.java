package dev.hiptrace.replay.report;

import dev.hiptrace.replay.job.Filter;
import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.job.Records;
import dev.hiptrace.replay.measure.Resources;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The device memory that each process held over time. Thinning keeps every peak. */
final class MemoryChart {
  private static final int STEPS = 2000;
  private static final int MAX_SERIES = 32;

  /** Each point is a time and the bytes held from then on. */
  record Series(String name, List<long[]> points) {}

  private static final class Step {
    long peakNs;
    long peakBytes = -1;
    long lastNs;
    long lastBytes;
  }

  private final long fromNs;
  private final long toNs;
  private final Filter filter;
  private final Map<String, NavigableMap<Long, Step>> steps = new TreeMap<>();

  MemoryChart(long fromNs, long toNs, Filter filter) {
    this.fromNs = fromNs;
    this.toNs = toNs;
    this.filter = filter;
  }

  Resources.Listener listenerFor(Jvm jvm, boolean nameProcess) {
    Map<Integer, NavigableMap<Long, Step>> byDevice = new HashMap<>();
    return new Resources.Listener() {
      @Override
      public void heldBytesChanged(int device, long timeNs, long heldBytes) {
        if (filter.includesDevice(device)
            && (byDevice.containsKey(device) || steps.size() < MAX_SERIES)) {
          add(byDevice.computeIfAbsent(device, this::newSeries), jvm.sinceStart(timeNs), heldBytes);
        }
      }

      private NavigableMap<Long, Step> newSeries(int device) {
        String name = (nameProcess ? jvm.label() + ": " : "") + Records.deviceName(device);
        return steps.computeIfAbsent(Page.name(name), unused -> new TreeMap<>());
      }
    };
  }

  private void add(NavigableMap<Long, Step> series, long timeNs, long heldBytes) {
    if (timeNs >= filter.toNs()) {
      return;
    }
    long shownNs = Math.max(fromNs, Math.min(timeNs, toNs));
    long stepNs = (toNs - fromNs - 1) / STEPS + 1;
    long index = timeNs < fromNs ? -1 : (shownNs - fromNs) / stepNs;
    Step step = series.computeIfAbsent(index, unused -> new Step());
    if (heldBytes > step.peakBytes || timeNs < fromNs) {
      step.peakBytes = heldBytes;
      step.peakNs = shownNs;
    }
    step.lastNs = shownNs;
    step.lastBytes = heldBytes;
  }

  List<Series> series() {
    List<Series> all = new ArrayList<>();
    steps.forEach(
        (name, series) -> {
          List<long[]> points = new ArrayList<>();
          for (Step step : series.values()) {
            points.add(new long[] {step.peakNs, step.peakBytes});
            if (step.lastBytes != step.peakBytes) {
              points.add(new long[] {step.lastNs, step.lastBytes});
            }
          }
          if (!points.isEmpty()) {
            all.add(new Series(name, points));
          }
        });
    return all;
  }
}
