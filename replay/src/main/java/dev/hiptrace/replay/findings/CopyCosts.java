package dev.hiptrace.replay.findings;

import static java.util.Objects.requireNonNull;

import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.job.Records;
import dev.hiptrace.replay.text.Units;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.GpuOp;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Tells what copy calls cost from the time in which they only waited for earlier work, which would
 * have to run anyway. The ops show the difference: each knows when its call began.
 */
final class CopyCosts<K> {
  /** On an idle GPU, a copy starts this soon after its call, which returns this soon after it. */
  private static final long LATENCY_NS = 20_000;

  /** A runtime may first stage or pin pageable memory, at no less than this rate. */
  private static final long STAGED_BYTES_PER_NS = 4;

  /** The site has the calls' whole time. */
  record Cost<K>(Sites.Site<K> site, long ownNs) {
    String describe() {
      String held = "held up the thread for " + Units.time(site.timeNs());
      long waitedNs = site.timeNs() - ownNs;
      return waitedNs < site.timeNs() / 10
          ? held + "."
          : held + ", but for " + Units.time(waitedNs) + " of that it waited for earlier work.";
    }
  }

  private final Sites<K> calls = new Sites<>();
  private final Sites<K> ops = new Sites<>();

  void add(ApiCall call, K key) {
    calls.add(call, key, Records.durationNs(call), call.bytes().orElse(0));
  }

  void add(GpuOp op, K key) {
    if (Records.isTimed(op) && op.callBeginNs().isPresent() && !op.inGraph()) {
      long stagingNs = op.pageable().orElse(false) ? op.bytes().orElse(0) / STAGED_BYTES_PER_NS : 0;
      long delayNs = Math.max(0, op.beginNs() - op.callBeginNs().getAsLong());
      long startNs = Math.min(delayNs, LATENCY_NS + stagingNs);
      ops.add(op, key, startNs + Records.durationNs(op) + LATENCY_NS, 0);
    }
  }

  List<Cost<K>> byCaller(Jvm jvm) {
    Map<List<Object>, Long> usualNs = new HashMap<>();
    for (Sites.Site<K> site : ops.byCaller(jvm)) {
      usualNs.put(List.of(site.caller(), site.key()), site.timeNs() / site.count());
    }
    List<Cost<K>> costs = new ArrayList<>();
    for (Sites.Site<K> site : calls.byCaller(jvm)) {
      Long eachNs = usualNs.get(List.of(site.caller(), site.key()));
      boolean waited = eachNs != null && eachNs < site.timeNs() / site.count();
      costs.add(new Cost<>(site, waited ? requireNonNull(eachNs) * site.count() : site.timeNs()));
    }
    return costs;
  }
}
