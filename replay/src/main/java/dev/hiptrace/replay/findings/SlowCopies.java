package dev.hiptrace.replay.findings;

import dev.hiptrace.replay.job.GpuApi;
import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.job.Records;
import dev.hiptrace.replay.text.Units;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.Direction;
import dev.hiptrace.trace.GpuOp;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** Copies that go through pageable memory, or that hold up their thread. */
final class SlowCopies implements Rule {
  private static final int MIN_COPIES = 10;

  /** Below this, staging costs less than the call itself. */
  private static final long MIN_PAGEABLE_BYTES = 64 << 10;

  /** So much is worth pinning even if it is copied only once. */
  private static final long LARGE_BYTES = 256 << 20;

  private enum Fault {
    PAGEABLE,
    SYNCHRONOUS
  }

  private record Key(Fault fault, GpuApi api) {}

  private final CopyCosts<Key> costs = new CopyCosts<>();

  @Override
  public void observe(ApiCall call) {
    if (call.category() == ApiCall.Category.COPY
        && Records.succeeded(call)
        && crossesTheBus(call.direction())) {
      Fault fault = faultOf(call.pageable(), call.bytes());
      if (fault == Fault.PAGEABLE || !call.isAsync()) {
        costs.add(call, new Key(fault, GpuApi.of(call)));
      }
    }
  }

  @Override
  public void observeOther(GpuOp op) {
    costs.noteKernel(op);
  }

  @Override
  public void observe(GpuOp op) {
    costs.noteKernel(op);
    if (crossesTheBus(op.direction()) && op.callName().isPresent()) {
      costs.add(
          op, new Key(faultOf(op.pageable(), op.bytes()), GpuApi.ofFunction(op.callName().get())));
    }
  }

  private static boolean crossesTheBus(Optional<Direction> direction) {
    Direction way = direction.orElse(null);
    return way == Direction.HOST_TO_DEVICE || way == Direction.DEVICE_TO_HOST;
  }

  private static Fault faultOf(Optional<Boolean> pageable, OptionalLong bytes) {
    return pageable.orElse(false) && bytes.orElse(0) >= MIN_PAGEABLE_BYTES
        ? Fault.PAGEABLE
        : Fault.SYNCHRONOUS;
  }

  @Override
  public List<Problem> conclude(Jvm jvm) {
    return costs.byCaller(jvm).stream()
        .filter(cost -> isNotable(cost.site()))
        .map(cost -> cost.atStake(finding(cost)))
        .toList();
  }

  private static boolean isNotable(Sites.Site<Key> site) {
    return site.key().fault == Fault.PAGEABLE
        ? site.count() >= MIN_COPIES || site.bytes() >= LARGE_BYTES
        : site.count() >= 2 * MIN_COPIES;
  }

  private static Problem finding(CopyCosts.Cost<Key> cost) {
    Sites.Site<Key> site = cost.site();
    String evidence =
        "%s, %s in all, %s"
            .formatted(
                Units.count(site.count(), "copy"), Units.bytes(site.bytes()), cost.describe());
    return switch (site.key().fault) {
      case PAGEABLE ->
          site.aboutTime(
                  "pageable-copy",
                  "Copies through pageable memory",
                  evidence,
                  "Get the host buffer from "
                      + site.key().api.pinnedAllocator()
                      + ", not from an Arena or an array, and copy asynchronously.")
              .inFramework(
                  "Have the framework pin the host's data (pin_memory in PyTorch) and copy it without blocking, or keep the data on the GPU.");
      case SYNCHRONOUS ->
          site.aboutTime(
                  "synchronous-copy",
                  "Synchronous copies",
                  evidence,
                  "Use the Async form with pinned memory, and wait only where the data is needed.")
              .inFramework(
                  "Move data in fewer and larger batches, and read results on the host only where they are needed.");
    };
  }
}
