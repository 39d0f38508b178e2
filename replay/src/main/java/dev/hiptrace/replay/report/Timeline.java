package dev.hiptrace.replay.report;

import dev.hiptrace.replay.job.Attribution;
import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.job.Origin;
import dev.hiptrace.replay.job.Records;
import dev.hiptrace.replay.text.KernelLabels;
import dev.hiptrace.replay.text.Text;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.JvmPause;
import dev.hiptrace.trace.Mark;
import dev.hiptrace.trace.PcSample;
import dev.hiptrace.trace.ThreadRecord;
import dev.hiptrace.trace.TimedRange;
import dev.hiptrace.trace.TimedRecord;
import dev.hiptrace.trace.UnfinishedCall;
import dev.hiptrace.trace.Window;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Slices on lanes, within a fixed budget. When the budget is used up the resolution doubles, and
 * slices shorter than it that begin in the same step merge into one block.
 */
final class Timeline {
  private static final int MAX_SLICES = 160_000;
  private static final int MAX_LANES = 200;
  private static final int MAX_LABELS = 5_000;

  /** In the order in which a process's lanes are shown. */
  enum Kind {
    JVM,
    STREAM,
    RANGES,
    CALLS
  }

  /** The category picks the colour. */
  record Label(
      String name, String category, @Nullable String caller, @Nullable String capturedAt) {}

  /** Five numbers for each slice: begin, duration, records in it, their total time, its label. */
  record Lane(String name, String kind, List<Long> slices) {}

  /** The resolution is zero if nothing was merged. */
  record Drawing(long fromNs, long toNs, long resolutionNs, List<Lane> lanes, List<Label> labels) {}

  private record LaneKey(Jvm jvm, Kind kind, int device, long id) {}

  private record LabelKey(Jvm jvm, String name, String category, Origin origin) {}

  private record Slices(String name, List<Slice> slices) {}

  private static final class Slice {
    final long beginNs;
    long endNs;
    long count = 1;
    long totalNs;
    long longestNs;
    LabelKey label;

    Slice(long beginNs, long durationNs, LabelKey label) {
      this.beginNs = beginNs;
      this.label = label;
      endNs = beginNs + durationNs;
      totalNs = durationNs;
      longestNs = durationNs;
    }
  }

  private final boolean nameProcesses;
  private final Map<LaneKey, Slices> lanes = new HashMap<>();
  private long resolutionNs;
  private int sliceCount;

  Timeline(boolean nameProcesses) {
    this.nameProcesses = nameProcesses;
  }

  void add(Jvm jvm, TimedRecord record) {
    if (!Records.isTimed(record)) {
      return;
    }
    if (record instanceof ApiCall call) {
      add(jvm, Kind.CALLS, call, call.name(), category(call));
    } else if (record instanceof UnfinishedCall call) {
      add(jvm, Kind.CALLS, call, call.name() + " (never returned)", "failed");
    } else if (record instanceof GpuOp op) {
      add(jvm, Kind.STREAM, op, Records.opName(op), Text.words(op.kind()));
    } else if (record instanceof TimedRange range) {
      add(jvm, Kind.RANGES, range, range.name(), range.automatic() ? "method" : "range");
    } else if (record instanceof Mark mark) {
      add(jvm, Kind.RANGES, mark, mark.name(), "mark");
    } else if (record instanceof JvmPause pause) {
      add(jvm, Kind.JVM, pause, Records.pauseName(pause), "pause");
    } else if (record instanceof Window window) {
      add(jvm, Kind.JVM, window, "tracing on", "window");
    } else if (!(record instanceof PcSample)) {
      throw new IllegalArgumentException("unknown record: " + record.getClass());
    }
  }

  private static String category(ApiCall call) {
    if (!Records.succeeded(call) && call.category() != ApiCall.Category.POLL) {
      return "failed";
    }
    return switch (call.category()) {
      case LAUNCH, GRAPH_LAUNCH -> "kernel";
      case COPY -> "copy";
      case FILL -> "fill";
      case SYNC -> "sync";
      case ALLOCATE, FREE, ALLOCATE_HOST, FREE_HOST -> "memory";
      default -> "call";
    };
  }

  private void add(Jvm jvm, Kind kind, TimedRecord record, String name, String category) {
    Origin origin =
        record instanceof ThreadRecord caused ? jvm.attribution().originOf(caused) : Origin.UNKNOWN;
    long durationNs =
        record instanceof UnfinishedCall
            ? Math.max(0, jvm.trace().endNs() - record.beginNs())
            : Records.durationNs(record);
    Slice slice =
        new Slice(
            jvm.sinceStart(record.beginNs()),
            durationNs,
            new LabelKey(jvm, name, category, origin));
    List<Slice> slices = lane(jvm, kind, record).slices;
    if (slices.isEmpty() || !merge(slices.get(slices.size() - 1), slice)) {
      slices.add(slice);
      if (++sliceCount > MAX_SLICES) {
        coarsen();
      }
    }
  }

  private Slices lane(Jvm jvm, Kind kind, TimedRecord record) {
    LaneKey key = laneKey(jvm, kind, record);
    Slices known = lanes.get(key);
    if (known != null) {
      return known;
    }
    if (lanes.size() >= MAX_LANES && kind != Kind.JVM) {
      LaneKey others = new LaneKey(jvm, kind, Integer.MAX_VALUE, 0);
      return lanes.computeIfAbsent(
          others, unused -> newLane(jvm, kind == Kind.STREAM ? "other streams" : "other threads"));
    }
    return lanes.computeIfAbsent(key, unused -> newLane(jvm, laneName(record)));
  }

  private static LaneKey laneKey(Jvm jvm, Kind kind, TimedRecord record) {
    if (record instanceof GpuOp op) {
      return new LaneKey(jvm, kind, op.device().orElse(-1), op.stream().orElse(-1));
    }
    if (record instanceof ThreadRecord caused) {
      return new LaneKey(jvm, kind, 0, caused.threadId());
    }
    return new LaneKey(jvm, kind, 0, record instanceof Window ? 0 : 1);
  }

  private static String laneName(TimedRecord record) {
    if (record instanceof GpuOp op) {
      return Records.deviceName(op.device().orElse(-1)) + ", " + Records.streamName(op);
    }
    if (record instanceof ThreadRecord caused) {
      return Records.threadName(caused);
    }
    return record instanceof Window ? "tracing" : "JVM pauses";
  }

  private Slices newLane(Jvm jvm, String name) {
    return new Slices(
        Page.name((nameProcesses ? jvm.label() + ": " : "") + name), new ArrayList<>());
  }

  private boolean merge(Slice into, Slice next) {
    boolean merges =
        Math.max(into.longestNs, next.longestNs) < resolutionNs
            && next.beginNs >= into.beginNs
            && Math.floorDiv(into.beginNs, resolutionNs)
                == Math.floorDiv(next.beginNs, resolutionNs);
    if (merges) {
      into.endNs = Math.max(into.endNs, next.endNs);
      into.count += next.count;
      into.totalNs += next.totalNs;
      if (next.longestNs > into.longestNs) {
        into.longestNs = next.longestNs;
        into.label = next.label;
      }
    }
    return merges;
  }

  private void coarsen() {
    while (sliceCount > MAX_SLICES * 3 / 4 && resolutionNs < Long.MAX_VALUE / 2) {
      resolutionNs = Math.max(1000, 2 * resolutionNs);
      lanes.values().forEach(lane -> mergeAll(lane.slices));
      sliceCount = lanes.values().stream().mapToInt(lane -> lane.slices.size()).sum();
    }
  }

  private void mergeAll(List<Slice> slices) {
    slices.sort(
        Comparator.<Slice>comparingLong(slice -> slice.beginNs)
            .thenComparingLong(slice -> -slice.endNs));
    List<Slice> kept = new ArrayList<>();
    Slice block = null;
    for (Slice slice : slices) {
      if (block == null || !merge(block, slice)) {
        kept.add(slice);
        block = slice.longestNs < resolutionNs ? slice : block;
      }
    }
    slices.clear();
    slices.addAll(kept);
  }

  Drawing drawing(long fromNs, long toNs, KernelLabels kernels) {
    // A thread's ranges lie directly above its calls.
    Comparator<LaneKey> order =
        Comparator.<LaneKey>comparingInt(key -> key.jvm.number())
            .thenComparing(key -> key.kind == Kind.CALLS ? Kind.RANGES : key.kind)
            .thenComparingInt(LaneKey::device)
            .thenComparingLong(LaneKey::id)
            .thenComparing(LaneKey::kind);
    Map<Label, Integer> labels = new LinkedHashMap<>();
    Map<LabelKey, Integer> indexes = new HashMap<>();
    List<Lane> drawn = new ArrayList<>();
    for (Map.Entry<LaneKey, Slices> lane :
        lanes.entrySet().stream().sorted(Map.Entry.comparingByKey(order)).toList()) {
      mergeAll(lane.getValue().slices);
      LongStream.Builder numbers = LongStream.builder();
      for (Slice slice : lane.getValue().slices) {
        int label = indexes.computeIfAbsent(slice.label, key -> index(key, labels, kernels));
        numbers
            .add(slice.beginNs)
            .add(slice.endNs - slice.beginNs)
            .add(slice.count)
            .add(slice.totalNs)
            .add(label);
      }
      drawn.add(
          new Lane(
              lane.getValue().name,
              Text.words(lane.getKey().kind),
              numbers.build().boxed().toList()));
    }
    return new Drawing(fromNs, toNs, resolutionNs, drawn, List.copyOf(labels.keySet()));
  }

  private static int index(LabelKey key, Map<Label, Integer> labels, KernelLabels kernels) {
    Attribution attribution = key.jvm.attribution();
    Origin origin = key.origin;
    String caller = attribution.launcher(origin) + (origin.isWorker() ? " " + Origin.WORKER : "");
    Label label =
        new Label(
            Page.name(kernels.of(key.name)),
            key.category,
            caller.equals(Origin.NO_PATH) ? null : Page.name(caller),
            origin.capturePath() == null ? null : Page.name(attribution.caller(origin)));
    boolean fits = labels.size() < MAX_LABELS || labels.containsKey(label);
    return labels.computeIfAbsent(
        fits ? label : new Label("(too many names to keep)", key.category, null, null),
        unused -> labels.size());
  }
}
