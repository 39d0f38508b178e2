package dev.hiptrace.junit;

import com.carrotsearch.hppc.LongHashSet;
import dev.hiptrace.replay.job.Attribution;
import dev.hiptrace.replay.job.Job;
import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.job.Need;
import dev.hiptrace.replay.job.Origin;
import dev.hiptrace.replay.job.Records;
import dev.hiptrace.replay.measure.Resources;
import dev.hiptrace.replay.text.KernelGist;
import dev.hiptrace.replay.text.KernelNames;
import dev.hiptrace.replay.text.Text;
import dev.hiptrace.replay.text.Units;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.TraceRecord;
import java.util.List;
import java.util.Optional;

/** What one pass over a trace tells of a block, and what the trace cannot tell. */
final class Counts {
  final Tally launches = new Tally();
  final Tally copiedBytes = new Tally();
  final Tally syncs = new Tally();
  final Tally leaks = new Tally();

  private final Block block;
  private final boolean flushed;
  private final Job job;
  private final Jvm jvm;
  private final Resources resources;
  private final Tally copiesOfNoSize = new Tally();
  private final LongHashSet awaited = new LongHashSet();
  private final LongHashSet reported = new LongHashSet();
  private boolean hasCalls;
  private boolean launchedGraph;
  private boolean shared;

  /** {@code flushed} says that a flush has waited for all of the block's work. */
  Counts(Block block, Job job, boolean flushed) {
    this.flushed = flushed;
    this.block = block;
    this.job = job;
    jvm = job.jvms().get(0);
    resources = new Resources(new Resources.Listener() {}, block::caused);
    jvm.read(this::add);
    awaited.removeAll(reported);
    resources.finish(jvm.coverage());
    for (Resources.Resource held : resources.unreleased()) {
      if (held.selected()) {
        String size = held.bytes() == 0 ? "" : " of " + Units.bytes(held.bytes());
        leaks.add(held.origin(), Text.words(held.kind()) + size, 1);
      }
    }
  }

  private void add(TraceRecord record) {
    if (record instanceof ApiCall call) {
      hasCalls = true;
      if (block.isDuring(call)) {
        resources.add(call);
      }
      if (block.caused(call)) {
        count(call);
      }
    } else if (record instanceof GpuOp op) {
      if (block.caused(op)) {
        count(op);
      } else {
        shared |=
            block.ofOthers().test(op)
                && op.beginNs() < block.endNs()
                && op.endNs() > block.beginNs();
      }
    }
  }

  private void count(ApiCall call) {
    if (call.awaitsOp()) {
      awaited.add(call.correlationId());
    }
    boolean isGraph = call.category() == ApiCall.Category.GRAPH_LAUNCH;
    launchedGraph |= isGraph;
    if ((isGraph && Records.succeeded(call))
        || (call.category() == ApiCall.Category.LAUNCH && call.awaitsOp())) {
      String name =
          call.kernel().map(KernelNames::demangle).map(KernelGist::of).orElse(call.name());
      launches.add(Origin.ofCall(call), name, 1);
    } else if (call.category() == ApiCall.Category.SYNC) {
      syncs.add(Origin.ofCall(call), call.name(), 1);
    }
  }

  private void count(GpuOp op) {
    op.correlationId().ifPresent(reported::add);
    if (op.kind() == GpuOp.Kind.COPY) {
      Tally tally = op.bytes().isPresent() ? copiedBytes : copiesOfNoSize;
      tally.add(Origin.ofCall(op), Records.opName(op), op.bytes().orElse(1));
    }
  }

  Attribution attribution() {
    return jvm.attribution();
  }

  /** Whether another test's work was on a GPU while the block ran. */
  boolean sharedGpus() {
    return shared;
  }

  /** Why some of the block's calls may be missing. */
  Optional<String> doubtOfCalls() {
    Optional<String> unmet = unmet(Need.CALLS);
    if (unmet.isPresent()) {
      return unmet;
    }
    if (!hasCalls) {
      return Optional.of("The trace has no call of HIP or CUDA at all.");
    }
    return jvm.coverage().wasOn(block.beginNs(), block.endNs())
        ? Optional.empty()
        : Optional.of("Tracing was paused during the block.");
  }

  /** Whether ops are missing that may still come. */
  boolean awaitsOps() {
    return !awaited.isEmpty() && unmet(Need.OPS).isEmpty();
  }

  /** Why some of the block's calls, or of the ops that were to be recorded, may be missing. */
  Optional<String> doubtOfWork() {
    Optional<String> ofCalls = doubtOfCalls();
    // A trace does not say how many ops a graph has.
    return ofCalls.isEmpty() && (awaitsOps() || (launchedGraph && !flushed))
        ? Optional.of(
            "The GPU may not have finished the block's work; wait for it inside the block.")
        : ofCalls;
  }

  Optional<String> doubtOfBytes() {
    Optional<String> ofOps = doubtOfWork().or(() -> unmet(Need.OPS));
    return ofOps.isEmpty() && copiesOfNoSize.total() > 0
        ? Optional.of(
            "The size of these copies is not known:" + copiesOfNoSize.describe(attribution()))
        : ofOps;
  }

  Optional<String> doubtOfLeaks() {
    return doubtOfCalls().or(() -> unmet(Need.LIFETIMES));
  }

  private Optional<String> unmet(Need need) {
    return Need.unmet(job, List.of(need)).stream().findFirst();
  }
}
