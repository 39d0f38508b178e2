package dev.hiptrace.replay.report;

import dev.hiptrace.replay.idle.Activities;
import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.job.Origin;
import dev.hiptrace.replay.job.Records;
import dev.hiptrace.replay.measure.Occupancy;
import dev.hiptrace.replay.text.RangeNames;
import dev.hiptrace.replay.text.Units;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.HostSample;
import dev.hiptrace.trace.JvmPause;
import dev.hiptrace.trace.Mark;
import dev.hiptrace.trace.Migration;
import dev.hiptrace.trace.ThreadRecord;
import dev.hiptrace.trace.TimedRange;
import dev.hiptrace.trace.TimedRecord;
import dev.hiptrace.trace.UnfinishedCall;
import dev.hiptrace.trace.Window;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Puts one process's records on the timeline's lanes. */
final class Slicer {
  /** Further names of ranges are listed under their stems. */
  private static final int MAX_RANGE_NAMES = 2000;

  private record IdOnDevice(long id, int device) {}

  private final Timeline timeline;
  private final Jvm jvm;
  private final Occupancy occupancy;
  private final Set<Long> listedIds;
  private final Set<IdOnDevice> pinnedIds = new HashSet<>();
  private final Set<String> rangeNames = new HashSet<>();

  Slicer(Timeline timeline, Jvm jvm, Set<Long> listedIds) {
    this.timeline = timeline;
    this.jvm = jvm;
    this.listedIds = listedIds;
    occupancy = new Occupancy(jvm);
  }

  /** Passes over the records that have no bar: counters, PC samples and spans of contexts. */
  void add(TimedRecord record) {
    if (!Records.isTimed(record)) {
      return;
    }
    if (record instanceof ApiCall call) {
      add(call);
    } else if (record instanceof GpuOp op) {
      add(op);
    } else if (record instanceof TimedRange range) {
      addRange(range, range.name(), range.automatic() ? Category.METHOD : Category.RANGE);
    } else if (record instanceof Mark mark) {
      addRange(mark, mark.name(), Category.MARK);
    } else if (record instanceof HostSample sample) {
      add(sample);
    } else if (record instanceof UnfinishedCall call) {
      add(call);
    } else if (record instanceof Migration migration) {
      add(migration);
    } else if (record instanceof JvmPause pause) {
      addOfJvm(pause, 1, "JVM pauses", Category.PAUSE, Records.pauseName(pause));
    } else if (record instanceof Window window) {
      addOfJvm(window, 0, "tracing", Category.WINDOW, "tracing on");
    }
  }

  private void add(ApiCall call) {
    int device = call.device().orElse(-1);
    Slice slice =
        slice(call, label(LaneKind.CALLS, Category.of(call), call.name(), origin(call), device));
    pinFirstOfItsId(call, slice);
    List<Fact> notes =
        call.faulted()
            ? List.of(new Fact("Fault", "The wait after this launch failed."))
            : List.of();
    timeline.add(threadLane(LaneKind.CALLS, call), slice, () -> Detail.of(call, occupancy, notes));
  }

  private void add(GpuOp op) {
    int device = op.device().orElse(-1);
    Lane lane =
        timeline.lane(
            new Lane.Key(jvm, LaneKind.STREAM, device, op.stream().orElse(-1)),
            () -> Records.deviceName(device) + ", " + Records.streamName(op));
    Slice slice =
        slice(op, label(LaneKind.STREAM, Category.of(op), Records.opName(op), origin(op), device));
    slice.waitNs = op.beginNs() - op.callBeginNs().orElse(op.beginNs());
    pinFirstOfItsId(op, slice);
    timeline.add(lane, slice, () -> Detail.of(op, occupancy, List.of()));
  }

  private void pinFirstOfItsId(ThreadRecord record, Slice slice) {
    if (record.hasOwnExternalId()) {
      long id = record.externalId().orElseThrow();
      if (listedIds.contains(id) && pinnedIds.add(new IdOnDevice(id, slice.label.key.device()))) {
        slice.pins++;
      }
    }
  }

  /** A method such as {@code main} may have begun before the trace did, and is cut there. */
  private void addRange(ThreadRecord range, String name, Category category) {
    String listed = category == Category.METHOD ? name : listedName(name);
    long durationNs = Records.durationNs(range);
    long earlyNs = Math.max(0, Math.min(jvm.trace().startNs() - range.beginNs(), durationNs));
    List<Fact> notes = new ArrayList<>();
    if (!listed.equals(name)) {
      notes.add(new Fact("Name", Page.name(name)));
    }
    if (earlyNs > 0) {
      notes.add(new Fact("Also open", "for " + Units.time(earlyNs) + " before the trace began"));
    }
    Origin origin = range.path().isPresent() ? origin(range) : null;
    Slice slice =
        new Slice(
            jvm.sinceStart(range.beginNs() + earlyNs),
            durationNs - earlyNs,
            label(LaneKind.RANGES, category, listed, origin, -1));
    timeline.add(
        threadLane(LaneKind.RANGES, range), slice, () -> Detail.of(range, occupancy, notes));
  }

  private String listedName(String name) {
    if (!RangeNames.isOperator(name) && rangeNames.size() < MAX_RANGE_NAMES) {
      rangeNames.add(name);
    }
    return rangeNames.contains(name) ? name : RangeNames.stem(name);
  }

  /** A sample's bar covers the time that it stands for. */
  private void add(HostSample sample) {
    long weightNs = Math.max(0, Math.min(sample.weightNs(), sample.beginNs()));
    String name = Activities.of(sample);
    List<Fact> notes = sample.blocker().map(lock -> new Fact("Lock", lock)).stream().toList();
    Slice slice =
        new Slice(
            jvm.sinceStart(sample.beginNs() - weightNs),
            weightNs,
            label(LaneKind.SAMPLES, Category.of(sample), name, origin(sample), -1));
    timeline.add(
        threadLane(LaneKind.SAMPLES, sample), slice, () -> Detail.of(sample, occupancy, notes));
  }

  private void add(UnfinishedCall call) {
    Slice slice =
        new Slice(
            jvm.sinceStart(call.beginNs()),
            Math.max(0, jvm.trace().endNs() - call.beginNs()),
            label(LaneKind.CALLS, Category.FAILED, call.name(), origin(call), -1));
    List<Fact> notes = List.of(new Fact("Result", "The call never returned."));
    timeline.add(threadLane(LaneKind.CALLS, call), slice, () -> Detail.of(call, occupancy, notes));
  }

  private void add(Migration migration) {
    int device = migration.device().orElse(-1);
    Lane lane =
        timeline.lane(
            new Lane.Key(jvm, LaneKind.MIGRATIONS, device, 0),
            () -> (device < 0 ? "host" : Records.deviceName(device)) + ", managed memory");
    boolean faults =
        migration.kind() == Migration.Kind.DEVICE_FAULTS
            || migration.kind() == Migration.Kind.HOST_FAULT;
    Labels.Entry label =
        label(
            LaneKind.MIGRATIONS,
            faults ? Category.PAGE_FAULT : Category.MIGRATION,
            nameOf(migration),
            null,
            device);
    timeline.add(
        lane,
        slice(migration, label),
        () ->
            Detail.of(
                List.of(
                    faults
                        ? new Fact("Faults", Units.count(migration.faults()))
                        : new Fact("Size", Units.bytes(migration.bytes())))));
  }

  /** As in the summary's table of copies. */
  private static String nameOf(Migration migration) {
    return switch (migration.kind()) {
      case TO_DEVICE -> "host to device, migrated";
      case TO_HOST -> "device to host, migrated";
      case BETWEEN_DEVICES -> "device to device, migrated";
      case DEVICE_FAULTS -> "device page faults";
      case HOST_FAULT -> "host page faults";
    };
  }

  private void addOfJvm(
      TimedRecord record, long laneId, String laneName, Category category, String name) {
    timeline.add(
        timeline.lane(new Lane.Key(jvm, LaneKind.JVM, -1, laneId), () -> laneName),
        slice(record, label(LaneKind.JVM, category, name, null, -1)),
        () -> Detail.NONE);
  }

  private Lane threadLane(LaneKind kind, ThreadRecord record) {
    return timeline.lane(
        new Lane.Key(jvm, kind, -1, record.threadId()), () -> Records.threadName(record));
  }

  private Origin origin(ThreadRecord record) {
    return jvm.attribution().originOf(record);
  }

  private Labels.Entry label(
      LaneKind lane, Category category, String name, @Nullable Origin origin, int device) {
    return timeline.labels().of(new Labels.Key(jvm, lane, category, name, origin, device, null));
  }

  private Slice slice(TimedRecord record, Labels.Entry label) {
    return new Slice(jvm.sinceStart(record.beginNs()), Records.durationNs(record), label);
  }
}
