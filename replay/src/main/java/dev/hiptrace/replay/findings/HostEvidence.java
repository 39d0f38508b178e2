package dev.hiptrace.replay.findings;

import dev.hiptrace.replay.idle.Activities;
import dev.hiptrace.replay.idle.Cause;
import dev.hiptrace.replay.idle.Culprit;
import dev.hiptrace.replay.idle.GapGroup;
import dev.hiptrace.replay.idle.IdleStack;
import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.text.Units;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The code that one cause's part of some gaps went to, by the samples. */
final class HostEvidence {
  private static final int MAX_NAMED = 4;

  private final long totalNs;
  private final List<Culprit> own;
  private final List<Culprit> others;

  HostEvidence(Jvm jvm, Cause cause, List<GapGroup> groups) {
    List<IdleStack> stacks =
        IdleStack.sum(
            groups.stream()
                .flatMap(group -> group.stacks().stream())
                .filter(stack -> stack.cause() == cause));
    totalNs = stacks.stream().mapToLong(IdleStack::ns).sum();
    own = notable(Culprit.of(jvm.attribution(), stacks));
    others =
        notable(
            Culprit.of(
                jvm.attribution(),
                IdleStack.sum(groups.stream().flatMap(group -> group.meanwhile().stream()))));
  }

  private List<Culprit> notable(List<Culprit> all) {
    return all.stream()
        .filter(culprit -> totalNs > 0 && culprit.ns() >= totalNs / 20)
        .limit(MAX_NAMED)
        .toList();
  }

  /** The code that took over half of the time. */
  Optional<Culprit> chief() {
    return own.stream().findFirst().filter(culprit -> culprit.ns() > totalNs / 2);
  }

  /** Whether most of the time went into native code that this line had called. */
  boolean isInsideCallOf(String line) {
    return chief()
        .filter(
            code ->
                code.activity().equals(Activities.NATIVE) && code.line().toString().equals(line))
        .isPresent();
  }

  /** Empty if no code is named. */
  String activity() {
    return own.isEmpty() ? "" : own.get(0).activity();
  }

  /** To follow a title. */
  String where() {
    return chief().map(culprit -> " in " + shortName(culprit)).orElse("");
  }

  /** To follow the evidence. */
  String sentences() {
    String text = "";
    if (!own.isEmpty()) {
      Culprit first = own.get(0);
      text =
          " The thread spent %s of that %s at %s."
              .formatted(share(first), first.activity(), first.line());
    }
    if (!others.isEmpty()) {
      text +=
          " Meanwhile another thread was %s at %s."
              .formatted(others.get(0).activity(), others.get(0).line());
    }
    return text;
  }

  List<Finding.Related> related() {
    List<Finding.Related> lines = new ArrayList<>();
    own.forEach(culprit -> lines.add(related(culprit, "")));
    others.forEach(culprit -> lines.add(related(culprit, "meanwhile, on another thread, ")));
    return lines;
  }

  private Finding.Related related(Culprit culprit, String lead) {
    return new Finding.Related(
        culprit.line().toString(), lead + share(culprit) + " " + culprit.what());
  }

  private String share(Culprit culprit) {
    return Units.percent(Math.min(1, (double) culprit.ns() / (double) totalNs));
  }

  private static String shortName(Culprit culprit) {
    String className = culprit.line().className();
    return className.substring(className.lastIndexOf('.') + 1) + "." + culprit.line().methodName();
  }
}
