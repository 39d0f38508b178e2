package dev.hiptrace.replay.memory;

import dev.hiptrace.replay.job.Coverage;
import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.job.ProcessFacts;
import dev.hiptrace.replay.job.Selection;
import dev.hiptrace.replay.measure.Holders;
import dev.hiptrace.replay.measure.Resources;
import dev.hiptrace.replay.measure.Resources.Kind;
import dev.hiptrace.replay.measure.Resources.Refusal;
import dev.hiptrace.replay.measure.Resources.Resource;
import dev.hiptrace.replay.measure.Snapshot;
import dev.hiptrace.replay.text.Text;
import dev.hiptrace.replay.text.Units;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.Frame;
import dev.hiptrace.trace.JavaPath;
import dev.hiptrace.trace.Trace;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the wanted moment in one JVM's trace, and what was held then, in one pass. */
final class Stocktaking implements Resources.Listener {
  /** Pinned memory and the number of resources decide between equal peaks of device memory. */
  private record Level(long deviceBytes, long pinnedBytes, long count) {
    static final Comparator<Level> ORDER =
        Comparator.comparingLong(Level::deviceBytes)
            .thenComparingLong(Level::pinnedBytes)
            .thenComparingLong(Level::count);

    Level plus(Resource resource, int sign) {
      long bytes = sign * resource.bytes();
      return new Level(
          deviceBytes + (resource.kind() == Kind.DEVICE_BUFFER ? bytes : 0),
          pinnedBytes + (resource.kind() == Kind.PINNED_BUFFER ? bytes : 0),
          count + sign);
    }
  }

  private static final class Device {
    long bytes;
    long peakBytes;
    long peakNs;
  }

  /** Device memory comes before pinned memory, and then the failure at which most was held. */
  private static final Comparator<Refusal> GRAVITY =
      Comparator.comparing((Refusal one) -> one.kind() == Kind.DEVICE_BUFFER)
          .thenComparingLong(Refusal::heldBytes);

  private final Jvm jvm;
  private final Moment.Kind wanted;
  private final long fromNs;
  private final long toNs;
  private final Snapshot snapshot;
  private final Map<Integer, Device> devices = new TreeMap<>();
  private Level level = new Level(0, 0, 0);
  private Level peak = level;
  private @Nullable Refusal failure;

  private Stocktaking(Jvm jvm, Moment moment) {
    this.jvm = jvm;
    wanted = moment.kind();
    fromNs = jvm.selection().fromNs();
    toNs = jvm.selection().toNs();
    snapshot =
        new Snapshot(
            switch (wanted) {
              case PEAK, FAILURE -> Math.max(fromNs, jvm.trace().startNs());
              case END -> toNs;
              case TIME -> jvm.onOwnClock(moment.sinceStartNs());
            });
  }

  static Inventory of(Jvm jvm, Moment moment) {
    Stocktaking stock = new Stocktaking(jvm, moment);
    Selection selection = jvm.selection();
    // What was made before --from may still be held after it.
    Resources resources = new Resources(stock, selection::includesAtAnyTime);
    jvm.read(
        record -> {
          if (record instanceof ApiCall call) {
            resources.add(call);
          }
        });
    resources.finish(jvm.coverage());
    return stock.inventory(resources);
  }

  @Override
  public void created(Resource resource) {
    if (resource.selected()) {
      count(resource, resource.createdNs(), 1);
    }
  }

  @Override
  public void released(Resource resource, long timeNs, long costNs) {
    if (resource.selected()) {
      snapshot.noteRelease(resource, timeNs);
      count(resource, timeNs, -1);
    }
  }

  private void count(Resource resource, long timeNs, int sign) {
    if (timeNs >= toNs) {
      return;
    }
    boolean isBefore = timeNs < fromNs;
    level = level.plus(resource, sign);
    if (isBefore || Level.ORDER.compare(level, peak) > 0) {
      peak = level;
      if (wanted == Moment.Kind.PEAK && !isBefore) {
        snapshot.moveTo(timeNs);
      }
    }
    if (resource.kind() == Kind.DEVICE_BUFFER) {
      Device device = devices.computeIfAbsent(resource.device(), unused -> new Device());
      device.bytes += sign * resource.bytes();
      if (isBefore || device.bytes > device.peakBytes || device.peakBytes == 0) {
        device.peakBytes = device.bytes;
        device.peakNs = Math.max(timeNs, fromNs);
      }
    }
  }

  @Override
  public void refused(Refusal refusal) {
    boolean inTime = refusal.timeNs() >= fromNs && refusal.timeNs() < toNs;
    if (wanted == Moment.Kind.FAILURE
        && inTime
        && (failure == null || GRAVITY.compare(refusal, failure) > 0)) {
      failure = refusal;
      snapshot.moveTo(refusal.timeNs());
    }
  }

  private Inventory inventory(Resources resources) {
    long timeNs =
        wanted == Moment.Kind.END ? Math.min(toNs, jvm.coverage().lastOnNs()) : snapshot.timeNs();
    String whyNot = whyNoMoment(timeNs);
    Stream<Resource> alive =
        whyNot == null ? snapshot.alive(resources.unreleased()) : Stream.empty();
    Holders holders = new Holders(jvm, timeNs, alive.filter(Resource::selected));
    List<Holders.Holder> lines = holders.lines();
    return new Inventory(
        jvm.label(),
        jvm.trace().pid(),
        jvm.host(),
        Text.lowerCamel(jvm.trace().state()),
        ProcessFacts.headline(jvm),
        whyNot == null ? jvm.sinceStart(timeNs) : null,
        whyNot == null ? describe(timeNs) : whyNot,
        holders.areAll() && resources.isExact(),
        bytes(lines.stream(), Kind.DEVICE_BUFFER),
        bytes(lines.stream(), Kind.PINNED_BUFFER),
        lines.stream().map(this::row).toList(),
        devices.entrySet().stream().map(one -> row(one.getKey(), one.getValue(), lines)).toList(),
        notes(holders, whyNot == null));
  }

  private List<String> notes(Holders holders, boolean hasMoment) {
    List<String> notes = new ArrayList<>(hasMoment ? holders.doubts() : List.of());
    if (jvm.trace().state() == Trace.State.RUNNING) {
      notes.add("The calls of the last second or two may not have reached the trace yet.");
    }
    return notes;
  }

  private @Nullable String whyNoMoment(long timeNs) {
    Coverage coverage = jvm.coverage();
    Trace trace = jvm.trace();
    if (!coverage.recordsCalls() || coverage.windows().isEmpty()) {
      return "The trace cannot tell what was held: no calls were recorded.";
    }
    if (wanted == Moment.Kind.FAILURE && failure == null) {
      return "No call in the trace ran out of memory.";
    }
    if (timeNs < trace.startNs()) {
      return "The trace had not begun by then.";
    }
    if (timeNs > Math.max(trace.endNs(), coverage.lastOnNs())) {
      return trace.state() == Trace.State.DIED || coverage.lastsUntilExit()
          ? "The process had ended by then, and held nothing."
          : "The trace cannot tell what was held: it ends before that time.";
    }
    return null;
  }

  private String describe(long timeNs) {
    String time = Units.time(jvm.sinceStart(timeNs)) + " after the start";
    if (failure != null) {
      return "When " + failure.function() + " ran out of memory, " + time;
    }
    return switch (wanted) {
      case PEAK -> "At the peak, " + time;
      case END -> (timeNs == toNs ? "At --to" : describeEnd()) + ", " + time;
      case TIME, FAILURE -> "At " + time;
    };
  }

  private String describeEnd() {
    if (!jvm.coverage().isOnAtEnd()) {
      return "When tracing was last on";
    }
    return switch (jvm.trace().state()) {
      case FINISHED -> "At the exit";
      case RUNNING -> "Now";
      case DIED -> "When the process died";
    };
  }

  private static long bytes(Stream<Holders.Holder> lines, Kind kind) {
    return lines.filter(one -> one.kind() == kind).mapToLong(Holders.Holder::bytes).sum();
  }

  private Inventory.Holder row(Holders.Holder line) {
    JavaPath path = line.origin().path();
    return new Inventory.Holder(
        line.caller(),
        line.kind(),
        line.device() < 0 ? null : line.device(),
        line.count(),
        line.bytes(),
        jvm.sinceStart(line.firstCreatedNs()),
        line.inFramework() ? true : null,
        line.origin().isWorker() ? true : null,
        line.unsure() > 0 ? line.unsure() : null,
        path == null
            ? List.of()
            : jvm.attribution().withoutJdk(path).stream().map(Frame::toString).toList());
  }

  private Inventory.Device row(int ordinal, Device device, List<Holders.Holder> lines) {
    return new Inventory.Device(
        ordinal < 0 ? null : ordinal,
        ProcessFacts.deviceProperty(jvm, ordinal, "name").orElse(null),
        ProcessFacts.memoryBytes(jvm, ordinal).orElse(null),
        bytes(lines.stream().filter(one -> one.device() == ordinal), Kind.DEVICE_BUFFER),
        device.peakBytes,
        jvm.sinceStart(device.peakNs),
        device.bytes);
  }
}
