package dev.hiptrace.replay.live;

import com.carrotsearch.hppc.IntObjectHashMap;
import dev.hiptrace.replay.job.Attribution;
import dev.hiptrace.replay.job.Origin;
import dev.hiptrace.replay.job.Records;
import dev.hiptrace.replay.measure.BusyTime;
import dev.hiptrace.replay.text.KernelGist;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.ThreadRecord;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** The calls and ops of one JVM. Each gives the part of its duration that lies in some time. */
final class Tally {
  /** What one device did. */
  record Use(long ops, long busyNs) {
    static final Use NONE = new Use(0, 0);
  }

  private static final class Device {
    final BusyTime busy = new BusyTime();
    long ops;
  }

  /** Unlike a label, a gist does not change when a further kernel appears. */
  private static final Map<String, String> GISTS = new ConcurrentHashMap<>();

  private final Attribution attribution;
  private final long fromNs;
  private final long toNs;
  private final IntObjectHashMap<Device> devices = new IntObjectHashMap<>();
  private final Cost calls = new Cost();
  private Costs<String> ops = new Costs<>();

  /** Callers are named late, since later paths can change them. */
  private Costs<Origin> origins = new Costs<>();

  Tally(Attribution attribution, long fromNs, long toNs) {
    this.attribution = attribution;
    this.fromNs = fromNs;
    this.toNs = toNs;
  }

  /** Takes a call or an op. One that reaches into several tallies counts in only one of them. */
  void add(ThreadRecord record, boolean counts) {
    long beginNs = Math.max(fromNs, record.beginNs());
    long endNs = Math.max(beginNs, Math.min(toNs, Records.endNs(record)));
    int count = counts ? 1 : 0;
    Cost ofOrigin = origins.of(attribution.originOf(record));
    if (record instanceof GpuOp op) {
      long gpuNs = Records.occupiesGpu(op) ? endNs - beginNs : 0;
      Device device = device(op.device().orElse(-1));
      device.ops += count;
      if (gpuNs > 0) {
        device.busy.add(beginNs, endNs);
      }
      Cost ofName = ops.of(Records.opName(op));
      ofName.ops += count;
      ofName.gpuNs += gpuNs;
      ofOrigin.ops += count;
      ofOrigin.gpuNs += gpuNs;
    } else {
      calls.calls += count;
      calls.callNs += endNs - beginNs;
      ofOrigin.calls += count;
      ofOrigin.callNs += endNs - beginNs;
    }
  }

  private Device device(int ordinal) {
    Device device = devices.get(ordinal);
    if (device == null) {
      device = new Device();
      devices.put(ordinal, device);
    }
    return device;
  }

  Cost calls() {
    return calls;
  }

  int[] devices() {
    return devices.keys().toArray();
  }

  /** By ordinal, which is -1 where it is not known. */
  Map<Integer, Use> uses() {
    Map<Integer, Use> uses = new TreeMap<>();
    for (var device : devices) {
      uses.put(device.key, new Use(device.value.ops, device.value.busy.busyNs()));
    }
    return uses;
  }

  void addCostsTo(Ranking ranking) {
    ops.addTo(ranking.ops(), name -> GISTS.computeIfAbsent(name, KernelGist::of));
    origins.addTo(ranking.callers(), attribution::caller);
  }

  /** Starts the costs by name afresh. Those of the process and its devices stay. */
  void forgetCosts() {
    ops = new Costs<>();
    origins = new Costs<>();
  }
}
