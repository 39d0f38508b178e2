package dev.hiptrace.replay.findings;

import static java.util.stream.Collectors.toSet;

import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.job.Origin;
import dev.hiptrace.replay.job.Records;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.TraceRecord;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The launches before a moment that neither a successful wait nor an op shows to have finished. */
final class PendingLaunches {
  /** Of launches, and of streams. */
  private static final int MAX_KEPT = 100_000;

  /** Handles up to this one name a default stream, which may be the thread's own. */
  private static final long LAST_DEFAULT_STREAM = 2;

  private static final Pattern DEVICE_SYNC = Pattern.compile(".*(Device|Ctx|Thread)Synchronize.*");

  private record Queue(int device, long stream, long thread) {}

  private record Launch(long endNs, Origin origin, String work, Queue queue, boolean isGraph) {}

  private final Jvm jvm;
  private final long momentNs;
  private final TreeMap<Long, Launch> launches = new TreeMap<>();
  private final Map<Integer, Long> devicesDrainedNs = new HashMap<>();
  private final Map<Queue, Long> queuesDrainedNs = new HashMap<>();
  private final Set<Origin> finished = new HashSet<>();

  private PendingLaunches(Jvm jvm, long momentNs) {
    this.jvm = jvm;
    this.momentNs = momentNs;
  }

  /** Takes two passes, since an op may be stored before its call. */
  static PendingLaunches at(Jvm jvm, long momentNs) {
    PendingLaunches pending = new PendingLaunches(jvm, momentNs);
    jvm.read(pending::observeCall);
    jvm.read(pending::observeOp);
    pending.launches.values().removeIf(pending::wasWaitedFor);
    return pending;
  }

  /** A launch's kernel, as the runtime spells it. */
  static String workOf(ApiCall call) {
    return call.category() == ApiCall.Category.GRAPH_LAUNCH
        ? "a graph"
        : call.kernel().orElse("a kernel");
  }

  private void observeCall(TraceRecord record) {
    if (!(record instanceof ApiCall call)
        || call.beginNs() >= momentNs
        || !Records.succeeded(call)) {
      return;
    }
    boolean isGraph = call.category() == ApiCall.Category.GRAPH_LAUNCH;
    if (isGraph || call.category() == ApiCall.Category.LAUNCH) {
      // Without an op to await, a launch was captured into a graph, unless ops are not recorded.
      if (call.awaitsOp() || !jvm.coverage().recordsOps()) {
        launches.put(
            call.correlationId(),
            new Launch(
                Records.endNs(call), Origin.ofCall(call), workOf(call), queueOf(call), isGraph));
      }
      if (launches.size() > MAX_KEPT) {
        launches.pollFirstEntry();
      }
    } else if (call.category() == ApiCall.Category.SYNC) {
      observeSync(call);
    }
  }

  private void observeSync(ApiCall call) {
    if (DEVICE_SYNC.matcher(call.name()).matches()) {
      devicesDrainedNs.merge(call.device().orElse(-1), call.beginNs(), Math::max);
    } else if (call.stream().isPresent()
        && (queuesDrainedNs.size() < MAX_KEPT || queuesDrainedNs.containsKey(queueOf(call)))) {
      queuesDrainedNs.merge(queueOf(call), call.beginNs(), Math::max);
    }
  }

  private static Queue queueOf(ApiCall call) {
    long stream = call.stream().orElse(0);
    boolean isDefault = Long.compareUnsigned(stream, LAST_DEFAULT_STREAM) <= 0;
    return new Queue(call.device().orElse(-1), stream, isDefault ? call.threadId() : 0);
  }

  /** One op of a graph says nothing about the others. */
  private void observeOp(TraceRecord record) {
    if (record instanceof GpuOp op
        && op.kind() == GpuOp.Kind.KERNEL
        && Records.durationNs(op) > 0
        && Records.endNs(op) <= momentNs) {
      finished.add(Origin.ofCall(op));
      op.correlationId()
          .ifPresent(id -> launches.computeIfPresent(id, (same, one) -> one.isGraph ? one : null));
    }
  }

  private boolean wasWaitedFor(Launch launch) {
    return launch.endNs <= devicesDrainedNs.getOrDefault(launch.queue.device, 0L)
        || launch.endNs <= queuesDrainedNs.getOrDefault(launch.queue, 0L);
  }

  /** For each Java line and kernel. */
  List<Sites.Site<String>> byLine() {
    Sites<String> sites = new Sites<>();
    launches.values().forEach(launch -> sites.add(launch.origin, launch.work, 1, 0, 0));
    return sites.byCaller(jvm);
  }

  /** False if older launches, which were not kept, may have been pending too. */
  boolean isComplete() {
    return launches.size() < MAX_KEPT;
  }

  Set<String> linesThatFinishedBefore() {
    return finished.stream().map(jvm.attribution()::lineToFix).collect(toSet());
  }
}
