package dev.hiptrace.replay.findings;

import static java.util.Objects.requireNonNullElse;

import dev.hiptrace.replay.job.Jvm;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a rule found in one JVM. Those of several JVMs may make one {@link Finding}. */
final class Problem {
  private final Sites.Site<?> site;
  private final String rule;
  private String title;
  private String evidence;
  private String advice;
  private @Nullable Long timeNs;
  private @Nullable Long bytes;
  private @Nullable String kernel;
  private boolean startUp;
  private boolean anyLine;
  private List<Finding.Related> related = List.of();

  Problem(Sites.Site<?> site, String rule, String title, String evidence, String advice) {
    this.site = site;
    this.rule = rule;
    this.title = title;
    this.evidence = evidence;
    this.advice = advice;
  }

  /** What the fix would save. */
  Problem savingNs(long savedNs) {
    timeNs = savedNs;
    return this;
  }

  Problem holdingBytes(long heldBytes) {
    bytes = heldBytes > 0 ? heldBytes : null;
    return this;
  }

  /** The advice for a line that calls a framework, and so cannot change the GPU calls. */
  Problem inFramework(String otherAdvice) {
    if (site.isFrameworks()) {
      advice = otherAdvice;
    }
    return this;
  }

  /** The full name of a kernel that the evidence shortens. */
  Problem withKernel(@Nullable String name) {
    kernel = name;
    return this;
  }

  Problem atStartUp() {
    startUp = true;
    return this;
  }

  /** Start-up, for a rule whose own words are about the steady state. */
  Problem beforeFirstKernel() {
    title = "Start-up: " + Character.toLowerCase(title.charAt(0)) + title.substring(1);
    evidence += " All came before the first kernel, so a longer run pays no more.";
    return atStartUp();
  }

  /** For a problem whose line is a matter of chance, and so differs from one JVM to the next. */
  Problem atAnyLine() {
    anyLine = true;
    return this;
  }

  Problem with(List<Finding.Related> lines) {
    related = lines;
    return this;
  }

  boolean isAboutTime() {
    return timeNs != null;
  }

  Jvm jvm() {
    return site.jvm();
  }

  /** The same for one problem in different JVMs. */
  List<Object> identity() {
    return anyLine ? List.of(rule, title) : List.of(rule, site.caller(), site.key(), startUp);
  }

  /** Takes its words from the costliest of one problem's instances, and adds up their stakes. */
  static Finding findingOf(List<Problem> instances) {
    Problem worst =
        Collections.max(
            instances,
            Comparator.comparingLong((Problem one) -> requireNonNullElse(one.timeNs, 0L))
                .thenComparingLong(one -> requireNonNullElse(one.bytes, 0L)));
    boolean several = instances.size() > 1;
    return new Finding(
        worst.rule,
        worst.title,
        worst.jvm().label(),
        several ? instances.stream().map(one -> one.jvm().label()).toList() : null,
        worst.site.caller(),
        worst.site.frames(),
        instances.stream().anyMatch(one -> one.site.byWorker()) ? true : null,
        worst.startUp ? true : null,
        instances.stream().mapToLong(one -> one.site.count()).sum(),
        sum(instances, one -> one.timeNs),
        sum(instances, one -> one.bytes),
        worst.evidence
            + (several
                ? " That is in one process; the stake is the sum for " + instances.size() + "."
                : ""),
        worst.related.isEmpty() ? null : worst.related,
        worst.advice,
        worst.kernel);
  }

  private static @Nullable Long sum(
      List<Problem> instances, Function<Problem, @Nullable Long> stake) {
    Long sum = null;
    for (Problem one : instances) {
      Long part = stake.apply(one);
      if (part != null) {
        // A failed allocation may have asked for any size.
        sum = part + Math.min(requireNonNullElse(sum, 0L), Long.MAX_VALUE - Math.max(0, part));
      }
    }
    return sum;
  }
}
