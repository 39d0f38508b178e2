package dev.hiptrace.replay.report;

import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.job.Records;
import dev.hiptrace.replay.text.Text;
import dev.hiptrace.replay.text.Units;
import dev.hiptrace.trace.CounterSample;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The timeline's charts: for each process and GPU, the memory held and the counters. */
final class Tracks {
  private static final int MAX_TRACKS = 200;
  private static final int MAX_STEPS_IN_ALL = 100_000;

  record Drawn(String name, String unit, int process, int device, List<Long> steps) {}

  private record Key(Jvm jvm, int device, String name) {}

  private final Map<Key, Track> tracks = new LinkedHashMap<>();

  void addMemory(Jvm jvm, int device, long beginNs, long endNs, long bytes) {
    add(new Key(jvm, device, "memory held"), Track.Unit.BYTES, beginNs, endNs, (double) bytes);
  }

  void add(Jvm jvm, CounterSample sample) {
    long durationNs = Records.durationNs(sample);
    if (durationNs == 0) {
      return;
    }
    int device = sample.device().orElse(-1);
    long beginNs = jvm.sinceStart(sample.beginNs());
    long endNs = beginNs + durationNs;
    for (CounterSample.Unit unit : CounterSample.Unit.values()) {
      Key key = new Key(jvm, device, name(unit));
      add(key, Track.Unit.PER_MILLE, beginNs, endNs, 1000 * sample.share(unit));
    }
    Track.Unit rate = Track.Unit.BYTES_PER_SECOND;
    double perSecond = 1e9 / (double) durationNs;
    double read = perSecond * (double) sample.pcieReadBytes();
    double written = perSecond * (double) sample.pcieWriteBytes();
    add(new Key(jvm, device, "PCIe read"), rate, beginNs, endNs, read);
    add(new Key(jvm, device, "PCIe write"), rate, beginNs, endNs, written);
  }

  private static String name(CounterSample.Unit unit) {
    return switch (unit) {
      case SMS -> "SMs active";
      case WARPS -> "warps";
      case ISSUE -> "issue rate";
      case TENSOR -> "tensor rate";
      case DRAM_READ -> "DRAM read";
      case DRAM_WRITE -> "DRAM write";
    };
  }

  private void add(Key key, Track.Unit unit, long beginNs, long endNs, double value) {
    if (tracks.size() < MAX_TRACKS || tracks.containsKey(key)) {
      tracks.computeIfAbsent(key, unused -> new Track(unit)).add(beginNs, endNs, value);
    } else {
      key.jvm
          .coverage()
          .noteLimit(
              "The timeline has only the first "
                  + Units.count(MAX_TRACKS, "chart")
                  + " of memory and counters; --process and --device give the others.");
    }
  }

  List<Drawn> drawn(List<Jvm> jvms) {
    return tracks.entrySet().stream()
        .map(
            entry ->
                new Drawn(
                    Records.deviceName(entry.getKey().device) + ", " + entry.getKey().name,
                    Text.words(entry.getValue().unit()),
                    jvms.indexOf(entry.getKey().jvm),
                    entry.getKey().device,
                    entry.getValue().numbers(MAX_STEPS_IN_ALL / tracks.size())))
        .toList();
  }
}
