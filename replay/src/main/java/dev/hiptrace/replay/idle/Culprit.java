package dev.hiptrace.replay.idle;

import dev.hiptrace.replay.job.Attribution;
import dev.hiptrace.trace.Frame;
import dev.hiptrace.trace.JavaPath;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A method of the user's that took a large part of some time. One whose time is spread over many
 * helpers is named itself, rather than each of those.
 *
 * @param line the method's line that took longest
 * @param callee the method in which most of the time went, or empty
 */
public record Culprit(Frame line, String activity, String callee, long ns) {
  private static final double MIN_SHARE = 0.1;

  /** The stacks that pass through one method, which lies at the same depth in each. */
  private record Branch(String activity, int depth, List<Weighted> stacks) {}

  private record Weighted(OwnFrames own, long ns) {
    String methodAt(int depth) {
      return depth < own.frames().size() ? own.frames().get(depth).method() : "";
    }

    String calledFrom(int depth) {
      return depth + 1 < own.frames().size() ? methodAt(depth + 1) : own.callee();
    }
  }

  /** Longest first. Stacks that were not sampled name nobody. */
  public static List<Culprit> of(Attribution attribution, List<IdleStack> stacks) {
    Map<String, List<Weighted>> byActivity = new LinkedHashMap<>();
    for (IdleStack stack : stacks) {
      JavaPath path = stack.origin().path();
      if (path != null && stack.isSampled()) {
        byActivity
            .computeIfAbsent(stack.activity(), unused -> new ArrayList<>())
            .add(new Weighted(OwnFrames.of(attribution, path, stack.activity()), stack.ns()));
      }
    }
    double minNs = MIN_SHARE * (double) byActivity.values().stream().mapToLong(Culprit::sum).sum();
    Map<List<String>, Culprit> found = new LinkedHashMap<>();
    byActivity.forEach((activity, all) -> search(new Branch(activity, -1, all), minNs, found));
    return found.values().stream()
        .sorted(Comparator.comparingLong(Culprit::ns).reversed())
        .toList();
  }

  /** Returns {@code sleeping in java.lang.Thread.sleep}. */
  public String what() {
    return callee.isEmpty() ? activity : activity + ", in " + callee;
  }

  private static void search(Branch branch, double minNs, Map<List<String>, Culprit> found) {
    Map<String, List<Weighted>> byCallee = new LinkedHashMap<>();
    for (Weighted stack : branch.stacks) {
      byCallee
          .computeIfAbsent(stack.methodAt(branch.depth + 1), unused -> new ArrayList<>())
          .add(stack);
    }
    List<Weighted> rest = new ArrayList<>();
    byCallee.forEach(
        (method, stacks) -> {
          if (method.isEmpty() || sum(stacks) < minNs) {
            rest.addAll(stacks);
          } else {
            search(new Branch(branch.activity, branch.depth + 1, stacks), minNs, found);
          }
        });
    if (branch.depth >= 0 && !rest.isEmpty() && sum(rest) >= minNs) {
      Culprit culprit = name(new Branch(branch.activity, branch.depth, rest));
      found.merge(List.of(culprit.line.toString(), culprit.activity), culprit, Culprit::plus);
    }
  }

  private static Culprit name(Branch branch) {
    Map<Frame, Long> lines = new LinkedHashMap<>();
    Map<String, Long> callees = new LinkedHashMap<>();
    for (Weighted stack : branch.stacks) {
      lines.merge(stack.own.frames().get(branch.depth), stack.ns, Long::sum);
      callees.merge(stack.calledFrom(branch.depth), stack.ns, Long::sum);
    }
    long ns = sum(branch.stacks);
    Map.Entry<String, Long> callee =
        Collections.max(callees.entrySet(), Map.Entry.comparingByValue());
    return new Culprit(
        Collections.max(lines.entrySet(), Map.Entry.comparingByValue()).getKey(),
        branch.activity,
        callee.getValue() > ns / 2 ? callee.getKey() : "",
        ns);
  }

  private Culprit plus(Culprit other) {
    return new Culprit(line, activity, ns >= other.ns ? callee : other.callee, ns + other.ns);
  }

  private static long sum(List<Weighted> stacks) {
    return stacks.stream().mapToLong(Weighted::ns).sum();
  }
}
