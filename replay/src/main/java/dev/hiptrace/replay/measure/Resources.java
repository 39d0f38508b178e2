package dev.hiptrace.replay.measure;

import com.carrotsearch.hppc.LongObjectHashMap;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.hiptrace.replay.job.Attribution;
import dev.hiptrace.replay.job.Coverage;
import dev.hiptrace.replay.job.GpuApi;
import dev.hiptrace.replay.job.Origin;
import dev.hiptrace.replay.job.Records;
import dev.hiptrace.replay.text.Text;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.JavaPath;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Follows buffers, streams and events from creation to release. Threads' records come in no order
 * and handles are reused, so calls wait in a buffer that sorts them by time.
 */
public final class Resources {
  public enum Kind {
    DEVICE_BUFFER,
    PINNED_BUFFER,
    STREAM,
    EVENT;

    @JsonValue
    String inJson() {
      return Text.lowerCamel(this);
    }
  }

  /**
   * Something that a call created.
   *
   * @param device -1 where that is not known
   * @param selected whether the call passed the filter; any call can release it
   */
  public record Resource(
      Kind kind,
      boolean isStreamOrdered,
      Origin origin,
      boolean byNativeThread,
      GpuApi api,
      int device,
      long bytes,
      long createdNs,
      long costNs,
      boolean selected) {
    /** Whether it belongs to a framework, which may keep it in a pool. */
    public boolean isFrameworks(Attribution attribution) {
      JavaPath path = origin.path();
      return path == null ? byNativeThread : origin.isWorker() || attribution.endsInFramework(path);
    }
  }

  /**
   * A selected call that failed for want of memory.
   *
   * @param kind the kind of buffer that there was no room for
   * @param bytes what an allocation asked for, and zero for any other call
   * @param heldBytes of that kind; for device memory, on the call's device if that is known
   */
  public record Refusal(
      Kind kind,
      Origin origin,
      String function,
      int device,
      long bytes,
      long timeNs,
      long heldBytes) {
    /** Whether the resource took some of the memory that was lacking. */
    public boolean competesWith(Resource resource) {
      return resource.kind == kind
          && (kind == Kind.PINNED_BUFFER || device < 0 || resource.device == device);
    }
  }

  /** Hears of each change, in time order. */
  public interface Listener {
    default void created(Resource resource) {}

    default void released(Resource resource, long timeNs, long costNs) {}

    default void refused(Refusal refusal) {}

    /** The bytes of device memory that the process holds on a device have changed. */
    default void heldBytesChanged(int device, long timeNs, long heldBytes) {}
  }

  private sealed interface Event {
    long timeNs();
  }

  /** A creation, a release, or with no kind a reset of the device. */
  private record Change(
      long timeNs,
      @Nullable Kind kind,
      long handle,
      @Nullable Resource created,
      int device,
      long costNs)
      implements Event {}

  private record Failed(
      long timeNs, Kind kind, Origin origin, String function, int device, long bytes)
      implements Event {}

  private static final int SORTED_CHANGES = 1 << 17;
  private static final int MAX_LIVE = 1 << 19;

  private final Listener listener;
  private final Predicate<ApiCall> selected;
  private final List<Event> waiting = new ArrayList<>();
  private final Map<Kind, LongObjectHashMap<Resource>> live = new EnumMap<>(Kind.class);
  private final Map<Integer, Long> heldBytes = new HashMap<>();
  private long pinnedBytes;
  private long appliedUpToNs = Long.MIN_VALUE;
  private boolean exact = true;

  public Resources(Listener listener) {
    this(listener, unused -> true);
  }

  public Resources(Listener listener, Predicate<ApiCall> selected) {
    this.listener = listener;
    this.selected = selected;
  }

  public void add(ApiCall call) {
    add(call, selected);
  }

  /** For a call that the caller knows not to be selected. */
  public void addOther(ApiCall call) {
    add(call, unused -> false);
  }

  private void add(ApiCall call, Predicate<ApiCall> wanted) {
    if (Records.ranOutOfMemory(call) && wanted.test(call)) {
      enqueue(failed(call));
    }
    switch (call.category()) {
      case ALLOCATE -> add(call, Kind.DEVICE_BUFFER, true, wanted);
      case FREE -> add(call, Kind.DEVICE_BUFFER, false, wanted);
      case ALLOCATE_HOST -> add(call, Kind.PINNED_BUFFER, true, wanted);
      case FREE_HOST -> add(call, Kind.PINNED_BUFFER, false, wanted);
      case STREAM_CREATE -> add(call, Kind.STREAM, true, wanted);
      case STREAM_DESTROY -> add(call, Kind.STREAM, false, wanted);
      case EVENT_CREATE -> add(call, Kind.EVENT, true, wanted);
      case EVENT_DESTROY -> add(call, Kind.EVENT, false, wanted);
      case RESET -> add(call, null, false, wanted);
      default -> {}
    }
  }

  private void add(ApiCall call, @Nullable Kind kind, boolean creates, Predicate<ApiCall> wanted) {
    long handle = call.handle().orElse(0);
    if (!Records.succeeded(call) || (kind != null && handle == 0)) {
      return;
    }
    int device = call.device().orElse(-1);
    long costNs = Records.durationNs(call);
    // Another thread may get the same handle before the releasing call has returned.
    long timeNs = creates ? Records.endNs(call) : call.beginNs();
    Resource created =
        creates && kind != null
            ? new Resource(
                kind,
                call.isAsync(),
                Origin.ofCall(call),
                call.threadId() < 0,
                GpuApi.of(call),
                device,
                call.bytes().orElse(0),
                timeNs,
                costNs,
                wanted.test(call))
            : null;
    enqueue(new Change(timeNs, kind, handle, created, device, costNs));
  }

  private static Failed failed(ApiCall call) {
    boolean pinned = call.category() == ApiCall.Category.ALLOCATE_HOST;
    long bytes =
        pinned || call.category() == ApiCall.Category.ALLOCATE ? call.bytes().orElse(0) : 0;
    return new Failed(
        call.beginNs(),
        pinned ? Kind.PINNED_BUFFER : Kind.DEVICE_BUFFER,
        Origin.ofCall(call),
        call.name(),
        call.device().orElse(-1),
        // To the runtime, a negative size is a huge one.
        bytes < 0 ? Long.MAX_VALUE : bytes);
  }

  private void enqueue(Event event) {
    exact &= event.timeNs() >= appliedUpToNs;
    waiting.add(event);
    if (waiting.size() == SORTED_CHANGES) {
      apply(SORTED_CHANGES / 2);
    }
  }

  /** For a trace that is still growing: no call from before this time is yet to come. */
  public void applyUntil(long timeNs) {
    apply((int) waiting.stream().filter(event -> event.timeNs() <= timeNs).count());
  }

  /** Call after the last record. */
  public void finish(Coverage coverage) {
    apply(waiting.size());
    if (!exact) {
      coverage.noteInexactLifetimes();
      coverage.noteLimit(
          "There were too many buffers, streams or events to follow: peak memory may be off, and no leak is reported.");
    }
  }

  /** False if calls came too far out of order, or too many resources were alive to follow. */
  public boolean isExact() {
    return exact;
  }

  /** What was never released, oldest first. */
  public List<Resource> unreleased() {
    List<Resource> unreleased = new ArrayList<>();
    for (LongObjectHashMap<Resource> byHandle : live.values()) {
      for (var entry : byHandle) {
        unreleased.add(entry.value);
      }
    }
    unreleased.sort(Comparator.comparingLong(Resource::createdNs));
    return unreleased;
  }

  private void apply(int count) {
    waiting.sort(Comparator.comparingLong(Event::timeNs));
    List<Event> earliest = waiting.subList(0, count);
    for (Event event : earliest) {
      appliedUpToNs = Math.max(appliedUpToNs, event.timeNs());
      if (event instanceof Failed failed) {
        refuse(failed);
      } else if (event instanceof Change change) {
        if (change.kind == null) {
          reset(change);
        } else {
          apply(change, change.kind);
        }
      }
    }
    earliest.clear();
  }

  private void refuse(Failed call) {
    long onDevice =
        call.device < 0
            ? heldBytes.values().stream().mapToLong(Long::longValue).sum()
            : heldBytes.getOrDefault(call.device, 0L);
    long held = call.kind == Kind.PINNED_BUFFER ? pinnedBytes : onDevice;
    listener.refused(
        new Refusal(
            call.kind, call.origin, call.function, call.device, call.bytes, call.timeNs, held));
  }

  private void apply(Change change, Kind kind) {
    // A handle that is created again was released where the trace could not see it.
    Resource old = alive(kind).remove(change.handle);
    if (old == null && change.created == null && kind == Kind.DEVICE_BUFFER) {
      // hipFree also frees pinned memory.
      old = alive(Kind.PINNED_BUFFER).remove(change.handle);
    }
    if (old != null) {
      release(old, change);
    }
    if (change.created != null) {
      if (alive(kind).size() == MAX_LIVE) {
        exact = false;
        return;
      }
      alive(kind).put(change.handle, change.created);
      listener.created(change.created);
      hold(change.created, change.timeNs, 1);
    }
  }

  private void reset(Change change) {
    for (LongObjectHashMap<Resource> byHandle : live.values()) {
      for (long handle : byHandle.keys().toArray()) {
        int device = byHandle.get(handle).device;
        if (device == change.device || device < 0 || change.device < 0) {
          release(byHandle.remove(handle), change);
        }
      }
    }
  }

  private void release(Resource resource, Change change) {
    listener.released(resource, change.timeNs, change.costNs);
    hold(resource, change.timeNs, -1);
  }

  private void hold(Resource resource, long timeNs, int sign) {
    if (resource.kind == Kind.DEVICE_BUFFER) {
      long held = heldBytes.merge(resource.device, sign * resource.bytes, Long::sum);
      listener.heldBytesChanged(resource.device, timeNs, held);
    } else if (resource.kind == Kind.PINNED_BUFFER) {
      pinnedBytes += sign * resource.bytes;
    }
  }

  private LongObjectHashMap<Resource> alive(Kind kind) {
    return live.computeIfAbsent(kind, unused -> new LongObjectHashMap<>());
  }
}
