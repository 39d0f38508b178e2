package dev.hiptrace.replay.report;

import static java.util.Objects.requireNonNullElse;

import dev.hiptrace.replay.findings.Finding;
import dev.hiptrace.replay.idle.Cause;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * A finding as the page shows it.
 *
 * @param path the whole stack, innermost first
 * @param targets the first of these that has records is the finding's
 */
record Card(
    String title,
    String stake,
    String rule,
    String where,
    List<String> path,
    String evidence,
    List<String> related,
    String advice,
    boolean startUp,
    List<String> processes,
    List<Target> targets) {

  static Card of(Finding finding) {
    List<String> path = new ArrayList<>(finding.path().stream().map(Page::name).toList());
    Collections.reverse(path);
    List<String> processes = requireNonNullElse(finding.processes(), List.of(finding.process()));
    return new Card(
        Page.name(finding.title()),
        finding.stake(),
        finding.rule(),
        Page.name(finding.where(false)),
        path,
        Page.line(finding.evidence()),
        finding.relatedLines().stream().map(Page::line).toList(),
        finding.advice(),
        finding.startUp() != null,
        processes.stream().map(Page::name).toList(),
        targets(finding, processes));
  }

  /** The rule's own kind of record at the line, else any at the line, else that kind anywhere. */
  private static List<Target> targets(Finding finding, List<String> processes) {
    for (Cause cause : Cause.values()) {
      if (finding.rule().equals("idle-" + cause.id())) {
        return gapTargets(finding, cause, processes);
      }
    }
    List<Target> targets = List.of(subject(finding.rule()), new Target(), subject(finding.rule()));
    targets.forEach(target -> target.in(processes));
    targets.subList(0, 2).forEach(target -> target.frame = Page.name(finding.caller()));
    return targets;
  }

  /** A gap is named after its chief cause, and the finding's may be a lesser one in each. */
  private static List<Target> gapTargets(Finding finding, Cause cause, List<String> processes) {
    List<Target> targets = List.of(new Target(), new Target(), new Target());
    targets.forEach(target -> target.on(LaneKind.IDLE).in(processes));
    targets.get(0).name = Gaps.nameOf(cause);
    // A pause of the JVM strikes at any line.
    targets
        .subList(cause.stopsAllThreads() ? 1 : 0, 2)
        .forEach(target -> target.waitingFor = Page.name(finding.caller()));
    return targets;
  }

  private static Target subject(String rule) {
    Target target = new Target();
    return switch (rule) {
      case "failed-call", "out-of-memory" -> target.of(Category.FAILED);
      case "tiny-launches", "small-grid" -> target.on(LaneKind.STREAM).of(Category.KERNEL);
      case "gpu-fault" -> target.on(LaneKind.CALLS).of(Category.KERNEL, Category.FAILED);
      case "sync-per-launch" -> target.on(LaneKind.CALLS).of(Category.SYNC);
      case "pageable-copy", "synchronous-copy", "tiny-copies", "round-trip-per-launch" ->
          target.on(LaneKind.CALLS).of(Category.COPY);
      case "allocation-churn", "leaked-buffer", "growing-memory", "framework-pool" ->
          target.of(Category.MEMORY);
      case "lock-wait" -> target.on(LaneKind.SAMPLES).of(Category.LOCKED);
      case "page-migration" -> target.on(LaneKind.STREAM, LaneKind.MIGRATIONS);
      default -> target.on(LaneKind.CALLS);
    };
  }
}
