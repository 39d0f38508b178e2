package dev.hiptrace.junit;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.fail;

import dev.hiptrace.replay.findings.Findings;
import dev.hiptrace.replay.findings.RuleNeeds;
import dev.hiptrace.replay.job.Job;
import dev.hiptrace.replay.text.Text;
import dev.hiptrace.replay.text.Units;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a block of code made the GPU do. An assertion that does not hold names the Java lines. One
 * that the trace cannot decide fails too, and says why.
 */
public final class GpuWork {
  private final Block block;
  private final Counts counts;

  GpuWork(Block block, Counts counts) {
    this.block = block;
    this.counts = counts;
  }

  /** Asserts on the launches of kernels and graphs. A graph's launch counts as one. */
  public GpuWork assertLaunchesAtMost(long limit) {
    return atMost(limit, "launches", counts.launches, counts.doubtOfCalls());
  }

  /** Asserts on the bytes that were copied, in any direction, in graphs too. */
  public GpuWork assertCopiedBytesAtMost(long limit) {
    return atMost(limit, "copied bytes", counts.copiedBytes, counts.doubtOfBytes());
  }

  /**
   * Asserts on the calls that wait for a device, a stream or an event. Blocking copies are not
   * among them.
   */
  public GpuWork assertSyncsAtMost(long limit) {
    return atMost(limit, "syncs", counts.syncs, counts.doubtOfCalls());
  }

  /** Asserts that each buffer, stream and event that the block made was released before its end. */
  public GpuWork assertNothingLeaked() {
    // A lost release would look like a leak, so the doubt comes first.
    counts.doubtOfLeaks().ifPresent(doubt -> cannotTell("whether anything leaked", doubt));
    if (counts.leaks.total() > 0) {
      fail(
          "Expected no leaks, but the block did not release:"
              + counts.leaks.describe(counts.attribution()));
    }
    return this;
  }

  /**
   * Asserts that {@code hiptrace findings} has nothing to say of the block under a rule.
   *
   * @param rule a rule's id, such as {@code sync-per-launch}
   * @throws IllegalArgumentException if there is no such rule, or it needs the JVM's exit
   */
  public GpuWork assertNoFinding(String rule) {
    String id = ruleId(rule);
    boolean ofIdleTime = id.startsWith("idle-");
    String question = "whether there is a finding of " + id;
    if (ofIdleTime && counts.sharedGpus()) {
      cannotTell(question, "Another test used a GPU meanwhile. Mark this one @Isolated.");
    }
    block
        .read(ofIdleTime ? block.wholeTime() : block.ownWork(), job -> failIfFound(id, job))
        .or(counts::doubtOfWork)
        .ifPresent(why -> cannotTell(question, why));
    return this;
  }

  private static String ruleId(String rule) {
    String id = rule.strip().toLowerCase(Locale.ROOT);
    if (!RuleNeeds.ids().contains(id)) {
      throw new IllegalArgumentException(
          "there is no rule '" + rule + "'; the rules are " + String.join(", ", RuleNeeds.ids()));
    }
    if (id.startsWith("leaked-") || id.equals("framework-pool")) {
      throw new IllegalArgumentException(id + " needs the JVM's exit; use assertNothingLeaked()");
    }
    return id;
  }

  /** Otherwise returns why the rule may have missed something. */
  private static Optional<String> failIfFound(String id, Job job) {
    String found =
        Findings.of(job, job.jvms()).stream()
            .filter(finding -> finding.rule().equals(id))
            .flatMap(
                finding ->
                    Stream.of(
                        finding.title() + " at " + finding.where(false),
                        "  why  " + finding.evidence(),
                        "  fix  " + finding.advice()))
            .map(line -> "\n  " + Text.printable(line))
            .collect(joining());
    if (!found.isEmpty()) {
      fail("Expected no finding of " + id + ", but the block had:" + found);
    }
    return RuleNeeds.whyBlind(List.of(id), job).stream().findFirst();
  }

  private GpuWork atMost(long limit, String what, Tally tally, Optional<String> doubt) {
    if (limit < 0) {
      throw new IllegalArgumentException(
          "the limit of " + what + " is " + limit + "; use 0 or more");
    }
    if (tally.total() > limit) {
      fail(
          "Expected at most %s %s, but the block had %s:%s"
              .formatted(
                  Units.count(limit),
                  what,
                  Units.count(tally.total()),
                  tally.describe(counts.attribution())));
    }
    doubt.ifPresent(why -> cannotTell("the number of " + what, why));
    return this;
  }

  private void cannotTell(String question, String why) {
    fail("Cannot tell " + question + ". " + why + "\nThe trace is in " + block.folder());
  }
}
