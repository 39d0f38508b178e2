package dev.hiptrace.replay.findings;

import dev.hiptrace.replay.job.GpuApi;
import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.job.Records;
import dev.hiptrace.replay.text.Units;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.Direction;
import java.util.List;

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

  private final Sites<Key> sites = new Sites<>();

  @Override
  public void observe(ApiCall call) {
    if (call.category() != ApiCall.Category.COPY || !Records.succeeded(call)) {
      return;
    }
    Direction direction = call.direction().orElse(null);
    if (direction != Direction.HOST_TO_DEVICE && direction != Direction.DEVICE_TO_HOST) {
      return;
    }
    long bytes = call.bytes().orElse(0);
    if (call.pageable().orElse(false) && bytes >= MIN_PAGEABLE_BYTES) {
      sites.add(call, new Key(Fault.PAGEABLE, GpuApi.of(call)), Records.durationNs(call), bytes);
    } else if (!call.isAsync()) {
      sites.add(call, new Key(Fault.SYNCHRONOUS, GpuApi.of(call)), Records.durationNs(call), bytes);
    }
  }

  @Override
  public List<Finding> conclude(Jvm jvm) {
    return sites.byCaller(jvm).stream()
        .filter(
            site ->
                site.key().fault == Fault.PAGEABLE
                    ? site.count() >= MIN_COPIES || site.bytes() >= LARGE_BYTES
                    : site.count() >= 2 * MIN_COPIES)
        .map(SlowCopies::finding)
        .toList();
  }

  private static Finding finding(Sites.Site<Key> site) {
    String evidence =
        "%s, %s in all, held up the thread for %s."
            .formatted(
                Units.count(site.count(), "copy"),
                Units.bytes(site.bytes()),
                Units.time(site.timeNs()));
    return switch (site.key().fault) {
      case PAGEABLE ->
          site.aboutTime(
              "pageable-copy",
              "Copies through pageable memory",
              evidence,
              "Get the host buffer from "
                  + site.key().api.pinnedAllocator()
                  + ", not from an Arena or an array, and copy asynchronously.");
      case SYNCHRONOUS ->
          site.aboutTime(
              "synchronous-copy",
              "Synchronous copies",
              evidence,
              "Use the Async form with pinned memory, and wait only where the data is needed.");
    };
  }
}
