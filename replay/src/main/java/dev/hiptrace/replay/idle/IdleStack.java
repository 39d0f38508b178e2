package dev.hiptrace.replay.idle;

import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.job.Origin;
import dev.hiptrace.trace.JavaPath;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Time that a thread spent on one thing at one stack.
 *
 * @param origin the sampled stack, or that of the call; failing those, of the work that came next
 * @param activity from {@link Activities}, or else the call's name or the cause's words
 */
public record IdleStack(Origin origin, Cause cause, String activity, long ns) {
  /** Whether the stack is where the time went, and not only where the thread went afterwards. */
  public boolean isSampled() {
    return (cause == Cause.HOST || cause == Cause.LOCK) && !activity.equals(cause.words());
  }

  /** The one line of the user's code to name for it. */
  public String line(Jvm jvm) {
    return isSampled() ? sampledLine(jvm, origin, activity) : jvm.attribution().launcher(origin);
  }

  /** The same for any sample's stack, with its words from {@link Activities}. */
  public static String sampledLine(Jvm jvm, Origin origin, String activity) {
    JavaPath path = origin.path();
    return path == null
        ? Origin.NO_PATH
        : OwnFrames.of(jvm.attribution(), path, activity).innermost().toString();
  }

  IdleStack withNs(long otherNs) {
    return new IdleStack(origin, cause, activity, otherNs);
  }

  /** Adds up those that differ only in their time. The longest comes first. */
  public static List<IdleStack> sum(Stream<IdleStack> stacks) {
    Map<IdleStack, Long> sums = new LinkedHashMap<>();
    stacks.forEachOrdered(stack -> sums.merge(stack.withNs(0), stack.ns, Long::sum));
    return sums.entrySet().stream()
        .filter(sum -> sum.getValue() > 0)
        .map(sum -> sum.getKey().withNs(sum.getValue()))
        .sorted(Comparator.comparingLong(IdleStack::ns).reversed())
        .toList();
  }
}
