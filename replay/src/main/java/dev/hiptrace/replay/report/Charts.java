package dev.hiptrace.replay.report;

import dev.hiptrace.replay.idle.IdleStack;
import dev.hiptrace.replay.idle.IdleTime;
import dev.hiptrace.replay.job.Caveats;
import dev.hiptrace.replay.job.Gpus;
import dev.hiptrace.replay.job.Job;
import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.job.Origin;
import dev.hiptrace.replay.job.Records;
import dev.hiptrace.replay.job.Selection;
import dev.hiptrace.replay.measure.GpuStacks;
import dev.hiptrace.replay.measure.Holders;
import dev.hiptrace.replay.measure.Resources;
import dev.hiptrace.replay.text.KernelLabels;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.CounterSample;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.TimedRecord;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The report's own passes over each process, which fill the timeline and the flame graphs. */
final class Charts {
  record Flames(
      List<FlameGraph.Box> gpu,
      List<FlameGraph.Box> idle,
      List<FlameGraph.Box> memory,
      List<String> memoryDoubts) {}

  private record Place(Origin origin, int device) {}

  private final Job job;
  private final Set<Long> listedIds;
  private final Timeline timeline = new Timeline();
  private final Tracks tracks = new Tracks();
  private final Gaps gaps;
  private final GpuStacks gpuStacks = new GpuStacks();
  private final FlameGraph idle = new FlameGraph("all idle time");
  private final FlameGraph memory = new FlameGraph("all memory at the peak");
  private final Map<Jvm, List<String>> memoryDoubts = new HashMap<>();

  /** The ids are those that have a table row, which must lead to a record. */
  Charts(Job job, Set<Long> listedIds) {
    this.job = job;
    this.listedIds = listedIds;
    gaps = new Gaps(timeline, new Gpus(job.jvms()));
    job.jvms().forEach(this::read);
  }

  private void read(Jvm jvm) {
    Selection selection = jvm.selection();
    Slicer slicer = new Slicer(timeline, jvm, listedIds);
    HeldMemory held = new HeldMemory(tracks, jvm);
    Resources resources = new Resources(held);
    ShownWork work = new ShownWork(selection);
    jvm.read(
        record -> {
          if (record instanceof ApiCall call) {
            resources.add(call);
          } else if (record instanceof GpuOp op) {
            work.add(op);
            if (selection.includes(op)) {
              gpuStacks.add(jvm, op);
            }
          }
          if (record instanceof TimedRecord timed && selection.overlaps(timed)) {
            if (timed instanceof CounterSample sample) {
              tracks.add(jvm, sample);
            } else {
              slicer.add(timed);
            }
          }
        });
    resources.finish(jvm.coverage());
    addMemory(jvm, held.finish(resources));
    addIdleTime(jvm, IdleTime.of(jvm, work.byDevice(), selection::includesAtAnyTime));
  }

  private void addIdleTime(Jvm jvm, IdleTime time) {
    gaps.add(jvm, time.gaps());
    for (IdleStack stack : time.stacks()) {
      idle.add(jvm.attribution().stack(stack.origin()), stack.activity(), stack.ns());
    }
  }

  private void addMemory(Jvm jvm, HeldMemory.Peak peak) {
    Map<Place, Long> held = new LinkedHashMap<>();
    peak.buffers()
        .forEach(one -> held.merge(new Place(one.origin(), one.device()), one.bytes(), Long::sum));
    held.forEach(
        (place, bytes) ->
            memory.add(
                jvm.attribution().stack(place.origin), Records.deviceName(place.device), bytes));
    memoryDoubts.put(jvm, new Holders(jvm, peak.timeNs(), peak.buffers().stream()).doubts());
  }

  Drawing timeline(KernelLabels kernels) {
    return Drawing.of(timeline, job.jvms(), kernels);
  }

  List<Tracks.Drawn> tracks() {
    return tracks.drawn(job.jvms());
  }

  Flames flames(KernelLabels kernels) {
    FlameGraph gpu = new FlameGraph("all GPU time");
    gpuStacks.forEach(
        (attribution, origin, op, gpuNs) ->
            gpu.add(attribution.stack(origin), kernels.of(op), gpuNs));
    return new Flames(
        gpu.boxes(),
        idle.boxes(),
        memory.boxes(),
        Caveats.of(job.jvms(), jvm -> memoryDoubts.getOrDefault(jvm, List.of())));
  }
}
