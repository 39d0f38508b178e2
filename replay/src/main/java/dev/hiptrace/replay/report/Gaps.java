package dev.hiptrace.replay.report;

import dev.hiptrace.replay.idle.Cause;
import dev.hiptrace.replay.idle.IdleGap;
import dev.hiptrace.replay.idle.IdleStack;
import dev.hiptrace.replay.job.Gpus;
import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.job.Records;
import dev.hiptrace.replay.text.Text;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;

/** Puts idle gaps on the timeline, each under its chief cause. */
final class Gaps {
  /** So many of the longest are pinned, and {@code gaps.js} lists as many. */
  private static final int LISTED = 2000;

  private static final long MIN_PERCENT = 5;

  private final Timeline timeline;
  private final Gpus gpus;
  private final Queue<Slice> longest =
      new PriorityQueue<>(Comparator.comparingLong(slice -> slice.longestNs));

  /** A path's line is slow to find, and the gaps have few paths. */
  private final Map<IdleStack, String> lines = new HashMap<>();

  Gaps(Timeline timeline, Gpus gpus) {
    this.timeline = timeline;
    this.gpus = gpus;
  }

  static String nameOf(Cause cause) {
    return "idle during " + cause.words();
  }

  void add(Jvm jvm, List<IdleGap> gaps) {
    lines.clear();
    // Labels are capped, so those of the gaps that will be listed are made first.
    gaps.stream()
        .sorted(Comparator.comparingLong(gap -> gap.beginNs() - gap.endNs()))
        .limit(LISTED)
        .forEach(gap -> label(jvm, gap, gap.stacks()));
    gaps.forEach(gap -> add(jvm, gap));
  }

  private void add(Jvm jvm, IdleGap gap) {
    List<IdleStack> stacks = gap.stacks();
    Slice slice =
        new Slice(
            jvm.sinceStart(gap.beginNs()), gap.endNs() - gap.beginNs(), label(jvm, gap, stacks));
    pinIfLong(slice);
    Lane lane =
        timeline.lane(
            new Lane.Key(jvm, LaneKind.IDLE, gap.device(), 0),
            () -> Records.deviceName(gap.device()) + ", idle");
    timeline.add(lane, slice, () -> Detail.of(facts(jvm, gap, stacks)));
  }

  private Labels.Entry label(Jvm jvm, IdleGap gap, List<IdleStack> stacks) {
    Cause cause =
        Collections.max(gap.nsByCause().entrySet(), Map.Entry.comparingByValue()).getKey();
    IdleStack chief =
        stacks.stream()
            .filter(stack -> stack.cause() == cause)
            .findFirst()
            .map(Gaps::withoutTime)
            .orElseGet(() -> new IdleStack(gap.endedBy(), cause, cause.words(), 0));
    Labels.Key key =
        new Labels.Key(
            jvm,
            LaneKind.IDLE,
            Category.IDLE,
            nameOf(cause),
            chief.origin(),
            gap.device(),
            new Labels.Idleness(chief, gap.endedBy()));
    return timeline.labels().of(key);
  }

  private void pinIfLong(Slice slice) {
    slice.pins++;
    longest.add(slice);
    if (longest.size() > LISTED) {
      longest.remove().pins--;
    }
  }

  /** They give shares and not times, so that gaps which are alike have the same facts. */
  private List<Fact> facts(Jvm jvm, IdleGap gap, List<IdleStack> stacks) {
    List<Fact> facts = new ArrayList<>();
    for (IdleStack stack : stacks) {
      long percent =
          Math.round(100.0 * (double) stack.ns() / (double) (gap.endNs() - gap.beginNs()));
      if (percent >= MIN_PERCENT) {
        facts.add(new Fact(percent + "%", describe(jvm, stack)));
      }
    }
    if (gpus.of(jvm, gap.device()).isShared()) {
      facts.add(new Fact("Shared GPU", "Another process may have used it meanwhile."));
    }
    return facts;
  }

  private String describe(Jvm jvm, IdleStack stack) {
    if (stack.cause().stopsAllThreads()) {
      return stack.activity();
    }
    if (!stack.isSampled() && !stack.cause().isInCall()) {
      return stack.activity() + ", not sampled";
    }
    String line = lines.computeIfAbsent(withoutTime(stack), same -> same.line(jvm));
    return stack.activity() + " at " + Text.withoutPackage(line);
  }

  private static IdleStack withoutTime(IdleStack stack) {
    return new IdleStack(stack.origin(), stack.cause(), stack.activity(), 0);
  }
}
