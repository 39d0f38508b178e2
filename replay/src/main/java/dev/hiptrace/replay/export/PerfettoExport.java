package dev.hiptrace.replay.export;

import dev.hiptrace.replay.job.Job;
import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.job.Records;
import dev.hiptrace.replay.job.Selection;
import dev.hiptrace.replay.print.RecordWords;
import dev.hiptrace.replay.schema.Source;
import dev.hiptrace.replay.schema.Values;
import dev.hiptrace.replay.text.PathTexts;
import dev.hiptrace.replay.text.Text;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.ContextSpan;
import dev.hiptrace.trace.CounterSample;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.HostSample;
import dev.hiptrace.trace.JavaPath;
import dev.hiptrace.trace.JvmPause;
import dev.hiptrace.trace.Mark;
import dev.hiptrace.trace.Migration;
import dev.hiptrace.trace.PcSample;
import dev.hiptrace.trace.Playback;
import dev.hiptrace.trace.ThreadRecord;
import dev.hiptrace.trace.TimedRange;
import dev.hiptrace.trace.TimedRecord;
import dev.hiptrace.trace.TraceRecord;
import dev.hiptrace.trace.UnfinishedCall;
import dev.hiptrace.trace.Window;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** One JVM's records as Perfetto tracks: threads, streams, JVM pauses and devices' counters. */
final class PerfettoExport {
  /** Linux gives no pid from here up, so these can stand in for pids that repeat. */
  private static final int FIRST_SPARE_PID = 1 << 22;

  /** Further threads and streams share tracks. */
  private static final int MAX_TRACKS = 20_000;

  private static final int FLOW_PROCESS_SHIFT = 48;

  private record Queue(int device, long stream) {}

  private record Samples(long threadId) {}

  private final Jvm jvm;
  private final Source source;
  private final PerfettoWriter out;
  private final PathTexts<String> paths;
  private final long processTrack;
  private final Map<Object, Lanes> tracks = new HashMap<>();
  private final Map<Integer, PerfettoCounters> counters = new HashMap<>();

  private PerfettoExport(Jvm jvm, int pid, PerfettoWriter out, PathTexts<String> paths) {
    this.jvm = jvm;
    source = Source.of(jvm);
    this.out = out;
    this.paths = paths;
    String name = "java " + jvm.trace().pid() + " on " + jvm.host();
    processTrack =
        out.processTrack(pid, name + (jvm.trace().simulated() ? " (simulated GPUs)" : ""));
  }

  static void write(Job job, Path file) throws IOException, InterruptedException {
    try (OutputStream stream = Files.newOutputStream(file)) {
      PerfettoWriter out = new PerfettoWriter(stream);
      PathTexts<String> paths = new PathTexts<>(JavaPath::toString);
      Set<Long> pids = new HashSet<>();
      List<PerfettoExport> exports = new ArrayList<>();
      for (Jvm jvm : job.jvms()) {
        long pid = jvm.trace().pid();
        boolean usable = pid > 0 && pid < FIRST_SPARE_PID && pids.add(pid);
        exports.add(
            new PerfettoExport(
                jvm, usable ? (int) pid : FIRST_SPARE_PID + jvm.number(), out, paths));
        // This pass also settles the callers, which the slices name.
        PerfettoMemory.write(jvm, out, exports.get(exports.size() - 1).processTrack);
      }
      job.play(
          Playback.UNPACED,
          Selection::overlaps,
          (jvm, record) -> exports.get(jvm.number() - 1).add(record));
      exports.forEach(export -> export.counters.values().forEach(PerfettoCounters::endRun));
      List<String> caveats = job.caveats();
      if (!caveats.isEmpty()) {
        long track = out.track(exports.get(0).processTrack, "Caveats");
        caveats.forEach(caveat -> out.event("caveat", caveat).instant(track, job.startNs()));
      }
      out.flush();
    }
  }

  private void add(TraceRecord record) {
    if (!(record instanceof TimedRecord timed) || !Records.isTimed(timed)) {
      return;
    }
    if (timed instanceof ApiCall call) {
      call(call);
    } else if (timed instanceof GpuOp op) {
      op(op);
    } else if (timed instanceof TimedRange range) {
      slice(event("range", range.name(), range).with("group", range.group()), thread(range), range);
    } else if (timed instanceof ContextSpan span) {
      PerfettoWriter.Event event = event("context", RecordWords.name(span), span);
      slice(event.with("handedOver", span.handedOver()), thread(span), span);
    } else if (timed instanceof Mark mark) {
      long timeNs = jvm.align(mark.beginNs());
      long track = thread(mark).trackFor(timeNs, timeNs);
      event("mark", mark.name(), mark).instant(track, timeNs);
    } else if (timed instanceof UnfinishedCall call) {
      long beginNs = jvm.align(call.beginNs());
      long endNs = Math.max(beginNs, jvm.align(jvm.trace().endNs()));
      long track = thread(call).trackFor(beginNs, endNs);
      event("unfinished", call.name() + " (never returned)", call).slice(track, beginNs, endNs);
    } else if (timed instanceof HostSample sample) {
      sample(sample);
    } else if (timed instanceof CounterSample sample) {
      counters
          .computeIfAbsent(
              sample.device().orElse(-1),
              device -> new PerfettoCounters(jvm, device, out, processTrack))
          .add(sample);
    } else if (timed instanceof Migration migration) {
      migration(migration);
    } else if (timed instanceof JvmPause pause) {
      slice(
          out.event("jvm", Records.pauseName(pause)).with("threadId", pause.threadId()),
          named("JVM pauses"),
          pause);
    } else if (timed instanceof Window window) {
      slice(out.event("window", "tracing on"), named("Tracing"), window);
    } else if (!(timed instanceof PcSample)) { // A count over a whole launch has no place in time.
      throw new IllegalArgumentException("unknown record: " + timed.getClass());
    }
  }

  private void call(ApiCall call) {
    PerfettoWriter.Event event =
        event("api", call.name(), call).with("correlationId", call.correlationId());
    if (!Records.succeeded(call)) {
      event.with("result", call.result());
    }
    if (call.faulted()) {
      event.with("faulted", true);
    }
    for (ApiCall.Argument argument : call.arguments()) {
      if (argument.isPointer() && argument.value() instanceof Long pointer) {
        event.withPointer(argument.name(), pointer);
      } else {
        event.with(argument.name(), argument.value());
      }
    }
    if (call.awaitsOp()) {
      event.withFlow(flowId(call.correlationId()));
    }
    slice(event, thread(call), call);
  }

  private void op(GpuOp op) {
    PerfettoWriter.Event event =
        event(Text.words(op.kind()), Records.opName(op), op)
            .with("correlationId", op.correlationId())
            .with("bytes", op.bytes())
            .with("grid", op.grid().map(PerfettoExport::dimensions))
            .with("block", op.block().map(PerfettoExport::dimensions))
            .with("registers", op.registers())
            .with("sharedBytes", op.sharedBytes())
            .with("blocksPerUnit", op.blocksPerUnit());
    op.capturePath()
        .ifPresent(
            path ->
                event
                    .with("capturedAt", jvm.attribution().caller(path))
                    .with(
                        op.capturePathExact() ? "capturePath" : "inferredCapturePath",
                        paths.of(path)));
    op.correlationId().ifPresent(id -> event.withFlow(flowId(id)));
    int device = op.device().orElse(-1);
    Queue queue = new Queue(device, op.stream().orElse(-1));
    slice(
        event, lanes(queue, () -> Records.deviceName(device) + ", " + Records.streamName(op)), op);
  }

  /** A slice over the time that the sample stands for. It would not nest among the calls. */
  private void sample(HostSample sample) {
    long endNs = jvm.align(sample.beginNs());
    long beginNs = endNs - Math.max(0, Math.min(sample.weightNs(), sample.beginNs()));
    String code = sample.path().map(path -> " in " + source.innermost(path)).orElse("");
    Lanes lanes = lanes(new Samples(sample.threadId()), () -> threadTitle(sample) + " samples");
    PerfettoWriter.Event event =
        out.event("sample", Text.words(sample.state()) + code)
            .with("state", sample.state())
            .with("blocker", sample.blocker())
            .with("feedsGpu", sample.feedsGpu());
    withOrigin(event, sample).slice(lanes.trackFor(beginNs, endNs), beginNs, endNs);
  }

  private void migration(Migration migration) {
    String place =
        migration.kind() == Migration.Kind.HOST_FAULT
            ? "Host"
            : Records.deviceName(migration.device().orElse(-1));
    slice(
        out.event("migration", RecordWords.name(migration))
            .with("bytes", migration.bytes())
            .with("faults", migration.faults()),
        named(place + " managed memory"),
        migration);
  }

  private static String dimensions(GpuOp.Dimensions size) {
    return size.x() + "x" + size.y() + "x" + size.z();
  }

  private long flowId(long correlationId) {
    return ((long) jvm.number() << FLOW_PROCESS_SHIFT) ^ correlationId;
  }

  private PerfettoWriter.Event event(String category, String name, ThreadRecord record) {
    return withOrigin(
        out.event(category, name).with("caller", record.path().map(jvm.attribution()::caller)),
        record);
  }

  private PerfettoWriter.Event withOrigin(PerfettoWriter.Event event, ThreadRecord record) {
    event.with(record.pathExact() ? "path" : "inferredPath", record.path().map(paths::of));
    event.with("nativeWorker", Values.nativeWorker(record));
    record.context().forEach((key, value) -> event.with("context." + key, value));
    return record.hasOwnExternalId() ? event.with("externalId", record.externalId()) : event;
  }

  private void slice(PerfettoWriter.Event event, Lanes lanes, TimedRecord record) {
    long beginNs = jvm.align(record.beginNs());
    long endNs = jvm.align(Records.endNs(record));
    event.slice(lanes.trackFor(beginNs, endNs), beginNs, endNs);
  }

  private Lanes thread(ThreadRecord record) {
    return lanes(record.threadId(), () -> threadTitle(record));
  }

  private static String threadTitle(ThreadRecord record) {
    return "Thread " + Records.threadName(record) + " (" + record.threadId() + ")";
  }

  private Lanes lanes(Object key, Supplier<String> name) {
    if (tracks.size() >= MAX_TRACKS && !tracks.containsKey(key)) {
      return named(key instanceof Queue ? "Other streams" : "Other threads");
    }
    return tracks.computeIfAbsent(key, unused -> newLanes(name.get()));
  }

  private Lanes named(String name) {
    return tracks.computeIfAbsent(name, unused -> newLanes(name));
  }

  private Lanes newLanes(String name) {
    return new Lanes(() -> out.track(processTrack, name));
  }
}
