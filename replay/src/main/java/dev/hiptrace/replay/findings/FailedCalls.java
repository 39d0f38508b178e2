package dev.hiptrace.replay.findings;

import dev.hiptrace.replay.job.GpuApi;
import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.job.Records;
import dev.hiptrace.replay.text.Units;
import dev.hiptrace.trace.ApiCall;
import java.util.List;

/** Calls that returned an error, other than those that {@link OutOfMemory} explains. */
final class FailedCalls implements Rule {
  static final String RULE = "failed-call";

  private static final int NOT_READY = 600;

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
    if (failed && !Records.ranOutOfMemory(call) && !GpuFault.isReportedBy(call)) {
      sites.add(call, new Outcome(call.name(), result), 0, 0);
    }
  }

  @Override
  public List<Problem> conclude(Jvm jvm) {
    return sites.byCaller(jvm).stream().map(FailedCalls::finding).toList();
  }

  private static Problem finding(Sites.Site<Outcome> site) {
    return site.aboutMemory(
            RULE,
            site.key().function + " failed",
            Units.count(site.count(), "call")
                + " returned "
                + ErrorCodes.describe(GpuApi.ofFunction(site.key().function), site.key().result)
                + ".",
            "Check the result and handle it.")
        .inFramework(
            "The framework made this call, and may have handled the error. If this line goes wrong, check its arguments and the framework's log.");
  }
}
