package dev.hiptrace.replay.findings;

import dev.hiptrace.replay.idle.Cause;
import dev.hiptrace.replay.idle.GapGroup;
import java.util.List;

/** One cause's gaps before one line, divided into start-up and the steady state. */
final class IdleLine {
  /**
   * What a part of a gap went on.
   *
   * @param call the one in which the thread spent longest, or empty
   * @param firstRun whether the gap led to the first op of some path and name
   */
  record Blame(Cause cause, String call, boolean firstRun) {}

  private final Sites.Site<Blame> costliest;
  private final List<GapGroup> groups;
  private String call = "";
  private long firstGaps;
  private long firstNs;
  private long laterGaps;
  private long laterNs;

  IdleLine(Sites.Site<Blame> costliest, List<GapGroup> groups) {
    this.costliest = costliest;
    this.groups = groups;
  }

  Cause cause() {
    return costliest.key().cause();
  }

  /** The call in which most of the steady state's time went, or empty. */
  String call() {
    return call;
  }

  /** The JVM's pauses and waits for locks do not come from running something for the first time. */
  private boolean isStartUp(boolean firstRun) {
    return firstRun && (cause().isInCall() || cause() == Cause.HOST);
  }

  /** The parts come with the costliest first. */
  void add(Sites.Site<Blame> part) {
    if (isStartUp(part.key().firstRun())) {
      firstGaps += part.count();
      firstNs += part.timeNs();
    } else {
      call = laterGaps == 0 ? part.key().call() : call;
      laterGaps += part.count();
      laterNs += part.timeNs();
    }
  }

  List<GapGroup> groups(boolean ofStartUp) {
    return groups.stream().filter(group -> isStartUp(group.firstRun()) == ofStartUp).toList();
  }

  /** A first run also has the wait that every later one has. */
  private long recurringInFirstNs() {
    return laterGaps == 0 || cause() == Cause.RUNTIME
        ? 0
        : Math.min(firstNs, laterNs / laterGaps * firstGaps);
  }

  long steadyGaps() {
    return laterGaps + (recurringInFirstNs() > 0 ? firstGaps : 0);
  }

  long steadyNs() {
    return laterNs + recurringInFirstNs();
  }

  long startUpGaps() {
    return firstGaps;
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
        cause(),
        gaps,
        idleNs,
        0);
  }
}
