package dev.hiptrace.replay.live;

import dev.hiptrace.replay.job.Job;
import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.job.Records;
import dev.hiptrace.replay.job.Selection;
import dev.hiptrace.replay.measure.Resources;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.Tail;
import dev.hiptrace.trace.ThreadRecord;
import dev.hiptrace.trace.Trace;
import dev.hiptrace.trace.TraceRecord;
import java.io.Closeable;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** One JVM whose trace is being read as it grows. Times are on the trace's clock. */
final class Watched implements Closeable, Resources.Listener {
  /** The agent writes what it has four times a second, and a runtime reports ops about as often. */
  private static final long LAG_NS = 1_000_000_000;

  /** A JVM that stands still for less than this, as in a GC pause, is waited for. */
  private static final long PATIENCE_NS = 2_000_000_000;

  private final Jvm jvm;
  private final Trace trace;
  private final LongSupplier clock;
  private final Selection selection;
  private final Tail tail;
  private final Tally total;
  private final Intervals intervals;
  private final PendingLaunches pending = new PendingLaunches();
  private final Resources resources;
  private final Map<Integer, Long> heldBytes = new HashMap<>();
  private boolean running = true;
  private boolean hasRecords;
  private long lastSeenNs;
  private long heardAtNs;
  private long silentForNs;
  private long lossesSeen;
  private long lastLossNs = Long.MIN_VALUE;

  Watched(Jvm jvm, long intervalNs, LongSupplier clock) throws IOException {
    this.jvm = jvm;
    this.clock = clock;
    trace = jvm.trace();
    selection = jvm.selection();
    total = new Tally(jvm.attribution(), selection.fromNs(), selection.toNs());
    intervals = new Intervals(jvm, intervalNs);
    resources = new Resources(this, selection::includes);
    tail = jvm.tail(this::add);
    lastSeenNs = trace.endNs();
    heardAtNs = clock.getAsLong();
  }

  private void add(TraceRecord record) {
    if (record instanceof ApiCall call) {
      resources.add(call);
      pending.add(call);
      count(call);
    } else if (record instanceof GpuOp op) {
      pending.add(op);
      if (Records.isWork(op)) {
        count(op);
      }
    }
  }

  private void count(ThreadRecord record) {
    hasRecords = true;
    if (selection.overlaps(record)) {
      total.add(record, selection.includes(record));
      intervals.add(record);
    }
  }

  @Override
  public void created(Resources.Resource resource) {
    hold(resource, resource.bytes());
  }

  @Override
  public void released(Resources.Resource resource, long timeNs, long costNs) {
    hold(resource, -resource.bytes());
  }

  private void hold(Resources.Resource resource, long bytes) {
    if (resource.kind() == Resources.Kind.DEVICE_BUFFER && resource.selected()) {
      heldBytes.merge(resource.device(), bytes, Long::sum);
    }
  }

  void poll() {
    long nowNs = clock.getAsLong();
    try {
      running = tail.poll();
    } catch (IOException e) {
      throw Job.badTrace(e);
    }
    if (trace.endNs() != lastSeenNs) {
      lastSeenNs = trace.endNs();
      heardAtNs = nowNs;
    }
    silentForNs = nowNs - heardAtNs;
    resources.applyUntil(running ? lastSeenNs - LAG_NS : Long.MAX_VALUE);
    long losses = tail.losses().stream().mapToLong(lost -> lost.count().orElse(1)).sum();
    if (losses > lossesSeen) {
      pending.forget();
      lastLossNs = lastSeenNs;
    }
    lossesSeen = losses;
  }

  boolean isRunning() {
    return running;
  }

  Intervals intervals() {
    return intervals;
  }

  /** The latest interval whose records should all have come. */
  long dueInterval() {
    return running
        ? intervals.numberAt(lastSeenNs + Math.max(0, silentForNs - PATIENCE_NS) - LAG_NS) - 1
        : intervals.numberAt(lastSeenNs);
  }

  boolean isSilent() {
    return running && silentForNs > PATIENCE_NS;
  }

  /** The totals since the trace began. */
  Standing standing() {
    long spanNs =
        Math.min(lastSeenNs, selection.toNs()) - Math.max(trace.startNs(), selection.fromNs());
    boolean partial = lossesSeen > 0 || pending.anyBeganBefore(lastSeenNs - LAG_NS);
    return standing(running ? stateInLife() : stateAtEnd(), Math.max(0, spanNs), partial, total);
  }

  /** Ends an interval, and adds its costs to a ranking. */
  Standing closeInterval(long number, Ranking ranking) {
    Tally tally = intervals.close(number);
    tally.addCostsTo(ranking);
    long beginNs = intervals.beginNs(number);
    long endNs = intervals.beginNs(number + 1);
    Standing.State state = running || endNs <= lastSeenNs ? stateInLife() : stateAtEnd();
    long onSinceNs = tail.tracingSinceNs().orElse(Long.MAX_VALUE);
    boolean wasOff = running && (state != Standing.State.RUNNING || onSinceNs > beginNs);
    boolean partial = wasOff || lastLossNs >= beginNs || pending.anyBeganBefore(endNs);
    return standing(state, endNs - beginNs, partial, tally);
  }

  private Standing standing(Standing.State state, long spanNs, boolean partial, Tally tally) {
    Map<Integer, Tally.Use> uses = tally.uses();
    for (int device : total.devices()) {
      uses.putIfAbsent(device, Tally.Use.NONE);
    }
    Map<Integer, Long> held = state.hasEnded() ? Map.of() : heldBytes();
    return new Standing(jvm, state, spanNs, partial, tally.calls(), uses, held, tail.losses());
  }

  private @Nullable Map<Integer, Long> heldBytes() {
    return jvm.coverage().recordsCalls() && resources.isExact() ? Map.copyOf(heldBytes) : null;
  }

  private Standing.State stateInLife() {
    if (isSilent()) {
      return Standing.State.SILENT;
    }
    if (running && tail.tracingSinceNs().isEmpty()) {
      return Standing.State.PAUSED;
    }
    return hasRecords ? Standing.State.RUNNING : Standing.State.STARTING;
  }

  private Standing.State stateAtEnd() {
    return trace.state() == Trace.State.DIED ? Standing.State.DIED : Standing.State.FINISHED;
  }

  Tally total() {
    return total;
  }

  @Override
  public void close() throws IOException {
    tail.close();
  }
}
