package dev.hiptrace.replay.measure;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.hiptrace.replay.job.Coverage;
import dev.hiptrace.replay.job.GpuApi;
import dev.hiptrace.replay.job.Origin;
import dev.hiptrace.replay.job.Records;
import dev.hiptrace.trace.ApiCall;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
    EVENT
  }

  /** Something that a call created. Its device is -1 where that is not known. */
  public record Resource(
      Kind kind,
      boolean isStreamOrdered,
      Origin origin,
      GpuApi api,
      int device,
      long bytes,
      long createdNs,
      long costNs) {}

  /** Hears of each change, in time order. */
  public interface Listener {
    default void created(Resource resource) {}

    default void released(Resource resource, long timeNs, long costNs) {}

    /** The bytes of device memory that the process holds on a device have changed. */
    default void heldBytesChanged(int device, long timeNs, long heldBytes) {}
  }

  /** A creation, a release, or with no kind a reset of the device. */
  private record Change(
      long timeNs,
      @Nullable Kind kind,
      long handle,
      @Nullable Resource created,
      int device,
      long costNs) {}

  private static final int SORTED_CHANGES = 1 << 17;
  private static final int MAX_LIVE = 1 << 19;

  private final Listener listener;
  private final List<Change> waiting = new ArrayList<>();
  private final Map<Kind, LongObjectHashMap<Resource>> live = new EnumMap<>(Kind.class);
  private final Map<Integer, Long> heldBytes = new HashMap<>();
  private long appliedUpToNs = Long.MIN_VALUE;
  private boolean exact = true;

  public Resources(Listener listener) {
    this.listener = listener;
  }

  public void add(ApiCall call) {
    switch (call.category()) {
      case ALLOCATE -> add(call, Kind.DEVICE_BUFFER, true);
      case FREE -> add(call, Kind.DEVICE_BUFFER, false);
      case ALLOCATE_HOST -> add(call, Kind.PINNED_BUFFER, true);
      case FREE_HOST -> add(call, Kind.PINNED_BUFFER, false);
      case STREAM_CREATE -> add(call, Kind.STREAM, true);
      case STREAM_DESTROY -> add(call, Kind.STREAM, false);
      case EVENT_CREATE -> add(call, Kind.EVENT, true);
      case EVENT_DESTROY -> add(call, Kind.EVENT, false);
      case RESET -> add(call, null, false);
      default -> {}
    }
  }

  private void add(ApiCall call, @Nullable Kind kind, boolean creates) {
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
                GpuApi.of(call),
                device,
                call.bytes().orElse(0),
                timeNs,
                costNs)
            : null;
    exact &= timeNs >= appliedUpToNs;
    waiting.add(new Change(timeNs, kind, handle, created, device, costNs));
    if (waiting.size() == SORTED_CHANGES) {
      apply(SORTED_CHANGES / 2);
    }
  }

  /** Call after the last record. */
  public void finish(Coverage coverage) {
    apply(waiting.size());
    if (!exact) {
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
    waiting.sort(Comparator.comparingLong(Change::timeNs));
    List<Change> earliest = waiting.subList(0, count);
    for (Change change : earliest) {
      appliedUpToNs = Math.max(appliedUpToNs, change.timeNs);
      if (change.kind == null) {
        reset(change);
      } else {
        apply(change, change.kind);
      }
    }
    earliest.clear();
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
    }
  }

  private LongObjectHashMap<Resource> alive(Kind kind) {
    return live.computeIfAbsent(kind, unused -> new LongObjectHashMap<>());
  }
}
