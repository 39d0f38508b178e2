package dev.hiptrace.replay.findings;

import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.job.Records;
import dev.hiptrace.replay.measure.BusyTime;
import dev.hiptrace.replay.text.Units;
import dev.hiptrace.trace.GpuOp;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Times in which a GPU had nothing to do, and why. Start-up, before its first kernel, is exempt.
 */
final class IdleGaps implements Rule {
  private static final long MIN_GAP_NS = 50_000;
  private static final int MAX_GAPS = 200_000;

  /** A cause is reported if it cost at least this much time, and this share of the GPUs'. */
  enum Cause {
    GC(
        "gc",
        "garbage collection",
        20,
        0.02,
        "Allocate less, queue more work ahead, or use a concurrent collector such as ZGC."),
    SAFEPOINT(
        "safepoint",
        "safepoints",
        20,
        0.02,
        "Find the VM operation in the timeline, or with -Xlog:safepoint."),
    LOCK(
        "lock",
        "a lock wait",
        20,
        0.02,
        "Launch outside the lock, or hold it for less time in other threads."),
    SYNC(
        "sync",
        "a sync",
        100,
        0.1,
        "Give each GPU its next work before waiting, and wait for an event rather than for everything."),
    RUNTIME(
        "runtime",
        "slow runtime calls",
        100,
        0.1,
        "Move those calls out of the loop, or queue work before making them."),
    HOST(
        "host",
        "host code",
        100,
        0.1,
        "Queue the next work before that code runs, or run it on another thread. jvmEvents=jfr tells lock waits apart.");

    final String id;
    final String words;
    final long minNs;
    final double minShare;
    final String advice;

    Cause(String id, String words, long minMs, double minShare, String advice) {
      this.id = id;
      this.words = words;
      this.minNs = minMs * 1_000_000;
      this.minShare = minShare;
      this.advice = advice;
    }

    /** These strike wherever a thread happens to be, so one finding covers all callers. */
    boolean stopsAllThreads() {
      return this == GC || this == SAFEPOINT;
    }

    /** The JVM's pauses do not come from running something for the first time. */
    boolean growsInFirstRuns() {
      return this == SYNC || this == RUNTIME || this == HOST;
    }

    boolean isNotable(long idleNs, long wholeNs) {
      return idleNs >= minNs && (double) idleNs >= minShare * (double) wholeNs;
    }

    String adviceInFramework() {
      return switch (this) {
        case SYNC ->
            "Read results on the host later or less often, so that the next work is queued first.";
        case RUNTIME ->
            "Reuse models, sessions and arrays from step to step, and keep their shapes the same.";
        case HOST ->
            "The time went to the code before this line, or to the framework's work on the CPU. Prepare the next batch on another thread, or use larger batches.";
        case GC, SAFEPOINT, LOCK -> advice;
      };
    }
  }

  /** One cause's gaps before one line, divided into start-up and the steady state. */
  private static final class Line {
    final Sites.Site<GapCauses.Blame> costliest;
    final Cause cause;
    String call = "";
    long firstGaps;
    long firstNs;
    long laterGaps;
    long laterNs;

    Line(Sites.Site<GapCauses.Blame> costliest) {
      this.costliest = costliest;
      cause = costliest.key().cause();
    }

    /** The parts come with the costliest first. */
    void add(Sites.Site<GapCauses.Blame> part) {
      if (part.key().firstRun() && cause.growsInFirstRuns()) {
        firstGaps += part.count();
        firstNs += part.timeNs();
      } else {
        call = laterGaps == 0 ? part.key().call() : call;
        laterGaps += part.count();
        laterNs += part.timeNs();
      }
    }

    /** A first run also has the wait that every later one has. */
    private long recurringInFirstNs() {
      return laterGaps == 0 || cause == Cause.RUNTIME
          ? 0
          : Math.min(firstNs, laterNs / laterGaps * firstGaps);
    }

    long steadyGaps() {
      return laterGaps + (recurringInFirstNs() > 0 ? firstGaps : 0);
    }

    long steadyNs() {
      return laterNs + recurringInFirstNs();
    }

    long startUpNs() {
      return firstNs - recurringInFirstNs();
    }

    Sites.Site<Cause> site(long gaps, long idleNs) {
      return new Sites.Site<>(
          costliest.jvm(),
          costliest.caller(),
          costliest.path(),
          costliest.byWorker(),
          cause,
          gaps,
          idleNs,
          0);
    }
  }

  private static final class Device {
    final BusyTime time = new BusyTime();
    long firstKernelNs = Long.MAX_VALUE;
  }

  private final Map<Integer, Device> devices = new TreeMap<>();

  @Override
  public void observe(GpuOp op) {
    if (Records.isTimed(op) && Records.occupiesGpu(op)) {
      Device device = devices.computeIfAbsent(op.device().orElse(-1), unused -> new Device());
      device.time.add(op);

      if (op.kind() == GpuOp.Kind.KERNEL) {
        device.firstKernelNs = Math.min(device.firstKernelNs, op.beginNs());
      }
    }
  }

  @Override
  public List<Problem> conclude(Jvm jvm) {
    GapCauses causes = new GapCauses();
    long activeNs = 0;
    for (Map.Entry<Integer, Device> entry : devices.entrySet()) {
      Device device = entry.getValue();
      List<BusyTime.Gap> gaps =
          device.time.gaps(jvm).stream()
              .filter(gap -> gap.beginNs() >= device.firstKernelNs)
              .toList();
      activeNs += device.time.busyNs() + gaps.stream().mapToLong(BusyTime.Gap::durationNs).sum();
      List<BusyTime.Gap> notable =
          gaps.stream().filter(gap -> gap.durationNs() >= MIN_GAP_NS).toList();
      int maxGaps = MAX_GAPS / devices.size();
      if (notable.size() > maxGaps) {
        jvm.coverage()
            .noteLimit(
                "Findings explain only the "
                    + Units.count(maxGaps)
                    + " longest idle gaps of a GPU.");
      }
      notable.stream()
          .sorted(Comparator.comparingLong(BusyTime.Gap::durationNs).reversed())
          .limit(maxGaps)
          .forEach(gap -> causes.add(entry.getKey(), gap));
    }
    if (!jvm.coverage().hasAllCalls() || causes.totalNs() < Cause.GC.minNs) {
      return List.of();
    }
    return problems(causes.explain(jvm).byCaller(jvm), activeNs);
  }

  private static List<Problem> problems(List<Sites.Site<GapCauses.Blame>> parts, long activeNs) {
    Map<List<Object>, Line> lines = new LinkedHashMap<>();
    for (Sites.Site<GapCauses.Blame> part : parts) {
      Cause cause = part.key().cause();
      lines
          .computeIfAbsent(
              List.of(cause, cause.stopsAllThreads() ? "" : part.caller()),
              unused -> new Line(part))
          .add(part);
    }
    long steadyNs = activeNs - lines.values().stream().mapToLong(Line::startUpNs).sum();
    List<Problem> problems = new ArrayList<>();
    for (Line line : lines.values()) {
      if (line.cause.isNotable(line.steadyNs(), steadyNs)) {
        problems.add(steady(line, steadyNs));
      }
    }
    // A runtime that sets up devices, queues and code leaves nothing to fix.
    for (Cause cause : List.of(Cause.SYNC, Cause.HOST)) {
      List<Line> late =
          lines.values().stream()
              .filter(line -> line.cause == cause && line.startUpNs() > 0)
              .sorted(Comparator.comparingLong(Line::startUpNs).reversed())
              .toList();
      long startUpNs = late.stream().mapToLong(Line::startUpNs).sum();
      if (cause.isNotable(startUpNs, activeNs)) {
        problems.add(startUp(late, startUpNs));
      }
    }
    return problems;
  }

  private static Problem steady(Line line, long wholeNs) {
    return line.site(line.steadyGaps(), line.steadyNs())
        .aboutTime(
            "idle-" + line.cause.id,
            "GPU idle during " + line.cause.words,
            "The GPU waited %s in %s, %s of its time after start-up, %sfor the work from this line.%s"
                .formatted(
                    Units.time(line.steadyNs()),
                    Units.count(line.steadyGaps(), "gap"),
                    Units.percent((double) line.steadyNs() / (double) wholeNs),
                    line.cause.stopsAllThreads() ? "most of all " : "",
                    line.call.isEmpty() ? "" : " The thread was mostly in " + line.call + "."),
            line.cause.advice)
        .inFramework(line.cause.adviceInFramework());
  }

  /** The lines come with the costliest first. */
  private static Problem startUp(List<Line> lines, long startUpNs) {
    Line worst = lines.get(0);
    return worst
        .site(lines.stream().mapToLong(line -> line.firstGaps).sum(), startUpNs)
        .aboutTime(
            "idle-" + worst.cause.id,
            "Start-up: GPU idle during " + worst.cause.words,
            "The GPU waited %s for work that ran for the first time, %s of it from this line. A longer run pays no more."
                .formatted(Units.time(startUpNs), Units.time(worst.startUpNs())),
            "If the first result's delay matters, warm up before it is needed, or load and compile on another thread.")
        .atStartUp();
  }
}
