package dev.hiptrace.replay.findings;

import dev.hiptrace.replay.job.GpuApi;
import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.job.Origin;
import dev.hiptrace.replay.job.Records;
import dev.hiptrace.replay.text.KernelLabels;
import dev.hiptrace.replay.text.KernelNames;
import dev.hiptrace.replay.text.Units;
import dev.hiptrace.trace.ApiCall;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A kernel's fault, which the runtime reports from whatever call comes later, and from all after.
 */
final class GpuFault implements Rule {
  static final String RULE = "gpu-fault";

  private static final int LAUNCH_FAILURE = 719;
  private static final Set<Integer> STICKY =
      Set.of(226, 700, 702, 710, 714, 715, 716, 717, 718, LAUNCH_FAILURE, 721);
  private static final int MAX_LINES = 20;

  private static final String CHECK =
      "Check the kernel's indices against its buffers' sizes, and that no buffer was freed too soon.";
  private static final String CHECK_INPUTS =
      "Check this operation's inputs: an index, token or class label out of range is the usual cause.";
  private static final String FIND =
      "Run again with the agent's option syncLaunches=on, which names the one launch.";

  private record Report(long endNs, Origin origin, String function, int result) {}

  private final Sites<String> caught = new Sites<>();
  private @Nullable Report first;

  /** HIP also uses "launch failure" to refuse a block that is larger than the kernel allows. */
  static boolean isReportedBy(ApiCall call) {
    int result = call.result().orElse(0);
    boolean refused =
        result == LAUNCH_FAILURE
            && call.category() == ApiCall.Category.LAUNCH
            && GpuApi.of(call) == GpuApi.HIP;
    return result != 0 && STICKY.contains(result) && !refused;
  }

  @Override
  public void observe(ApiCall call) {
    if (call.faulted()) {
      caught.add(Origin.ofCall(call), PendingLaunches.workOf(call), 1, 0, 0);
    }
    if (isReportedBy(call) && (first == null || Records.endNs(call) < first.endNs)) {
      first =
          new Report(
              Records.endNs(call), Origin.ofCall(call), call.name(), call.result().orElse(0));
    }
  }

  /** A fault ends the whole process's work, whichever thread or line is the first to hear of it. */
  @Override
  public void observeOther(ApiCall call) {
    observe(call);
  }

  @Override
  public List<Problem> conclude(Jvm jvm) {
    if (first != null && first.endNs > jvm.selection().toNs()) {
      return List.of();
    }
    List<Sites.Site<String>> waitedFor = caught.byCaller(jvm);
    if (!waitedFor.isEmpty()) {
      return List.of(caughtInTheAct(jvm, waitedFor));
    }
    return first == null ? List.of() : List.of(afterTheFact(jvm, first));
  }

  private Problem caughtInTheAct(Jvm jvm, List<Sites.Site<String>> lines) {
    String evidence =
        (lines.size() == 1
                ? "The agent waited for this launch of "
                    + shortName(lines.get(0))
                    + ", and it failed."
                : "The agent's waits for these launches failed. One fault ends all that run with it.")
            + (first == null ? "" : " " + describe(jvm, first));
    return problem(lines, evidence, CHECK)
        .inFramework(CHECK_INPUTS)
        .with(lines.size() == 1 ? List.of() : related(lines, Set.of()));
  }

  private static Problem afterTheFact(Jvm jvm, Report report) {
    PendingLaunches pending = PendingLaunches.at(jvm, report.endNs);
    Set<String> proven = pending.linesThatFinishedBefore();
    List<Sites.Site<String>> lines =
        pending.byLine().stream()
            .sorted(
                Comparator.comparing((Sites.Site<String> line) -> proven.contains(line.caller()))
                    .thenComparingLong(Sites.Site::count))
            .toList();
    String evidence = describe(jvm, report);
    if (lines.isEmpty()) {
      Sites<String> reporter = new Sites<>();
      reporter.add(report.origin, report.function, 1, 0, 0);
      return problem(
          reporter.byCaller(jvm),
          evidence + " No traced launch was pending, so the trace cannot tell which one faulted.",
          "Trace the whole run, with the agent's option syncLaunches=on.");
    }
    long launches = lines.stream().mapToLong(Sites.Site::count).sum();
    evidence +=
        " That call only reports the fault. "
            + Units.count(launches)
            + (launches == 1 ? " launch was" : " launches were")
            + " not known to have finished"
            + (lines.size() == 1 ? "." : ", and the trace cannot tell which it was.")
            + (lines.size() > MAX_LINES ? " " + MAX_LINES + " of their lines follow." : "")
            + (jvm.coverage().hasAllCallsFrom(report.endNs) && pending.isComplete()
                ? ""
                : " Launches that the trace lacks could be the cause too.");
    return problem(lines, evidence, lines.size() == 1 ? CHECK : FIND)
        .inFramework(lines.size() == 1 ? CHECK_INPUTS : FIND)
        .with(related(lines, proven));
  }

  private static Problem problem(List<Sites.Site<String>> lines, String evidence, String advice) {
    long callers = lines.stream().map(Sites.Site::caller).distinct().count();
    String title = "A kernel faulted" + (callers > 1 ? ", at one of " + callers + " lines" : "");
    return lines.stream()
        .reduce(Sites.Site::plus)
        .orElseThrow()
        .aboutMemory(RULE, title, evidence, advice);
  }

  private static String describe(Jvm jvm, Report report) {
    return "At %s, %s at %s returned %s."
        .formatted(
            Units.time(jvm.sinceStart(report.endNs)),
            report.function,
            jvm.attribution().lineToFix(report.origin),
            ErrorCodes.describe(GpuApi.ofFunction(report.function), report.result));
  }

  private static List<Finding.Related> related(List<Sites.Site<String>> lines, Set<String> proven) {
    return lines.stream()
        .limit(MAX_LINES)
        .map(
            line ->
                new Finding.Related(
                    line.caller(),
                    "launched "
                        + shortName(line)
                        + " "
                        + Units.count(line.count(), "time")
                        + (proven.contains(line.caller()) ? "; earlier ones ran well" : "")))
        .toList();
  }

  private static String shortName(Sites.Site<String> line) {
    String name = KernelNames.demangle(line.key());
    return new KernelLabels(Stream.of(name)).of(name);
  }
}
