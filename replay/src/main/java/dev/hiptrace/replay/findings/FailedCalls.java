package dev.hiptrace.replay.findings;

import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.text.Units;
import dev.hiptrace.trace.ApiCall;
import java.util.List;
import java.util.Map;

/** Calls that returned an error. */
final class FailedCalls implements Rule {
  static final String RULE = "failed-call";

  private static final int NOT_READY = 600;

  /** HIP and CUDA give these codes the same meaning. */
  private static final Map<Integer, String> MEANINGS =
      Map.ofEntries(
          Map.entry(1, "invalid value"),
          Map.entry(2, "out of memory"),
          Map.entry(3, "not initialised"),
          Map.entry(4, "runtime shutting down"),
          Map.entry(9, "invalid launch configuration"),
          Map.entry(35, "driver too old"),
          Map.entry(100, "no device"),
          Map.entry(101, "invalid device"),
          Map.entry(200, "invalid kernel image"),
          Map.entry(201, "invalid context"),
          Map.entry(209, "no binary for this GPU"),
          Map.entry(301, "file not found"),
          Map.entry(400, "invalid handle"),
          Map.entry(500, "symbol not found"),
          Map.entry(700, "illegal address in a kernel"),
          Map.entry(701, "launch out of resources"),
          Map.entry(702, "launch timed out"),
          Map.entry(704, "peer access already enabled"),
          Map.entry(719, "launch failure"),
          Map.entry(801, "not supported"),
          Map.entry(900, "not allowed during graph capture"));

  private record Outcome(String function, int result) {}

  private final Sites<Outcome> sites = new Sites<>();

  @Override
  public void observe(ApiCall call) {
    int result = call.result().orElse(0);
    boolean failed =
        switch (call.category()) {
          case POLL -> result != 0 && result != NOT_READY;
          // These repeat an earlier call's error, or on HIP always return one.
          case LAST_ERROR, PROFILER_START, PROFILER_STOP -> false;
          default -> result != 0;
        };
    if (failed) {
      sites.add(call, new Outcome(call.name(), result), 0, 0);
    }
  }

  @Override
  public List<Finding> conclude(Jvm jvm) {
    return sites.byCaller(jvm).stream().map(FailedCalls::finding).toList();
  }

  private static Finding finding(Sites.Site<Outcome> site) {
    String meaning = MEANINGS.get(site.key().result);
    return site.aboutMemory(
        RULE,
        site.key().function + " failed",
        Units.count(site.count(), "call")
            + " returned "
            + site.key().result
            + (meaning == null ? "." : " (" + meaning + ")."),
        "Check the result and handle it. A kernel's fault shows only in a later call.");
  }
}
