package dev.hiptrace.replay.findings;

import dev.hiptrace.replay.idle.Cause;
import dev.hiptrace.replay.idle.GapGroup;
import dev.hiptrace.replay.idle.IdleGap;
import dev.hiptrace.replay.idle.IdleTime;
import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.measure.BusyTime;
import dev.hiptrace.replay.text.Units;
import dev.hiptrace.trace.GpuOp;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Times in which a GPU had nothing to do, and why; and the locks that its threads wait for. */
final class IdleGaps implements Rule {
  private final Map<Integer, BusyTime> devices = new TreeMap<>();

  @Override
  public void observe(GpuOp op) {
    devices.computeIfAbsent(op.device().orElse(-1), unused -> new BusyTime()).add(op);
  }

  @Override
  public void observeOther(GpuOp op) {
    observe(op);
  }

  @Override
  public List<Problem> conclude(Jvm jvm) {
    IdleTime idle = IdleTime.of(jvm, devices);
    Collection<IdleLine> lines = lines(jvm, idle);
    Map<String, LockContention> locks = LockContention.of(jvm, idle);
    long steadyNs = idle.activeNs() - lines.stream().mapToLong(IdleLine::startUpNs).sum();
    List<Problem> problems = new ArrayList<>();
    for (List<IdleLine> alike : byCulprit(jvm, lines)) {
      if (isNotable(
          alike.get(0).cause(), alike.stream().mapToLong(IdleLine::steadyNs).sum(), steadyNs)) {
        problems.add(steady(jvm, alike, steadyNs, locks));
      }
    }
    // A runtime that sets up devices, queues and code leaves nothing to fix.
    for (Cause cause : List.of(Cause.SYNC, Cause.HOST)) {
      List<IdleLine> late =
          lines.stream()
              .filter(line -> line.cause() == cause && line.startUpNs() > 0)
              .sorted(Comparator.comparingLong(IdleLine::startUpNs).reversed())
              .toList();
      long startUpNs = late.stream().mapToLong(IdleLine::startUpNs).sum();
      if (isNotable(cause, startUpNs, idle.activeNs())) {
        problems.add(startUp(jvm, late, startUpNs));
      }
    }
    locks.values().forEach(lock -> problems.add(lock.problem(jvm)));
    return problems;
  }

  /** The JVM's pauses and locks are worth a look sooner than the application's own work. */
  private static boolean isNotable(Cause cause, long idleNs, long wholeNs) {
    boolean isWaste = cause.stopsAllThreads() || cause == Cause.LOCK;
    return idleNs >= (isWaste ? 20_000_000 : 100_000_000)
        && (double) idleNs >= (isWaste ? 0.02 : 0.1) * (double) wholeNs;
  }

  /** One line stands for all if the cause stops all threads. */
  private static Collection<IdleLine> lines(Jvm jvm, IdleTime idle) {
    Map<String, List<GapGroup>> groups = new HashMap<>();
    for (GapGroup group : idle.groups()) {
      groups
          .computeIfAbsent(
              jvm.attribution().lineToFix(group.endedBy()), unused -> new ArrayList<>())
          .add(group);
    }
    Map<List<Object>, IdleLine> lines = new LinkedHashMap<>();
    for (Sites.Site<IdleLine.Blame> part : parts(idle).byCaller(jvm)) {
      Cause cause = part.key().cause();
      lines
          .computeIfAbsent(
              List.of(cause, cause.stopsAllThreads() ? "" : part.caller()),
              unused -> new IdleLine(part, groups.getOrDefault(part.caller(), List.of())))
          .add(part);
    }
    return lines.values();
  }

  private static Sites<IdleLine.Blame> parts(IdleTime idle) {
    Sites<IdleLine.Blame> parts = new Sites<>();
    Set<List<Object>> seen = new HashSet<>();
    for (IdleGap gap : idle.gaps()) {
      boolean firstOfItsPath = seen.add(List.of(gap.device(), gap.endedBy()));
      gap.nsByCause()
          .forEach(
              (cause, ns) -> {
                boolean first = gap.firstRun() || (cause == Cause.RUNTIME && firstOfItsPath);
                String call = gap.longestCall(cause);
                parts.add(gap.endedBy(), new IdleLine.Blame(cause, call, first), 1, ns, 0);
              });
    }
    return parts;
  }

  /** Lines that the same code holds up are one problem. Each list has the costliest first. */
  private static Collection<List<IdleLine>> byCulprit(Jvm jvm, Collection<IdleLine> lines) {
    Map<Object, List<IdleLine>> alike = new LinkedHashMap<>();
    for (IdleLine line :
        lines.stream().sorted(Comparator.comparingLong(IdleLine::steadyNs).reversed()).toList()) {
      Object key =
          evidence(jvm, List.of(line), false)
              .chief()
              .<Object>map(culprit -> List.of(culprit.line().method(), culprit.activity()))
              .orElse(line);
      alike.computeIfAbsent(key, unused -> new ArrayList<>()).add(line);
    }
    return alike.values();
  }

  private static HostEvidence evidence(Jvm jvm, List<IdleLine> lines, boolean ofStartUp) {
    return new HostEvidence(
        jvm,
        lines.get(0).cause(),
        lines.stream().flatMap(line -> line.groups(ofStartUp).stream()).toList());
  }

  /** Takes a lock that it names out of {@code locks}, since that is the same problem. */
  private static Problem steady(
      Jvm jvm, List<IdleLine> lines, long wholeNs, Map<String, LockContention> locks) {
    IdleLine worst = lines.get(0);
    Cause cause = worst.cause();
    long gaps = lines.stream().mapToLong(IdleLine::steadyGaps).sum();
    long idleNs = lines.stream().mapToLong(IdleLine::steadyNs).sum();
    HostEvidence code = evidence(jvm, lines, false);
    String evidence =
        "The GPU waited %s in %s, %s of its time after start-up, %sfor the work from this line%s."
            .formatted(
                Units.time(idleNs),
                Units.count(gaps, "gap"),
                Units.percent((double) idleNs / (double) wholeNs),
                cause.stopsAllThreads() ? "most of all " : "",
                lines.size() > 1 ? " and " + Units.count(lines.size() - 1, "other") : "");
    evidence +=
        worst.call().isEmpty()
            ? code.sentences()
            : " The thread was mostly in " + worst.call() + ".";
    LockContention lock =
        cause == Cause.LOCK
            ? locks.remove(code.chief().map(chief -> chief.line().toString()).orElse(""))
            : null;
    Sites.Site<Cause> site = worst.site(gaps, idleNs);
    Problem problem =
        site.aboutTime(
                "idle-" + cause.id(),
                "GPU idle during " + cause.words() + code.where(),
                evidence + (lock == null ? "" : " In all, " + lock.sentence()),
                IdleAdvice.of(cause, code.activity()))
            .inFramework(
                code.isInsideCallOf(site.caller())
                    ? IdleAdvice.INSIDE_FRAMEWORK
                    : IdleAdvice.inFramework(cause, code.activity()))
            .with(code.related());
    return cause.stopsAllThreads() ? problem.atAnyLine() : problem;
  }

  /** The lines come with the costliest first. */
  private static Problem startUp(Jvm jvm, List<IdleLine> lines, long startUpNs) {
    IdleLine worst = lines.get(0);
    HostEvidence code = evidence(jvm, lines, true);
    return worst
        .site(lines.stream().mapToLong(IdleLine::startUpGaps).sum(), startUpNs)
        .aboutTime(
            "idle-" + worst.cause().id(),
            "Start-up: GPU idle during " + worst.cause().words() + code.where(),
            "The GPU waited %s for work that ran for the first time.%s This line's work was awaited longest, for %s. A longer run pays no more."
                .formatted(Units.time(startUpNs), code.sentences(), Units.time(worst.startUpNs())),
            "If the first result's delay matters, warm up before it is needed, or load and compile on another thread.")
        .with(code.related())
        .atStartUp()
        .atAnyLine();
  }
}
