package dev.hiptrace.replay.instances;

import dev.hiptrace.replay.idle.Activities;
import dev.hiptrace.replay.idle.Cause;
import dev.hiptrace.replay.idle.Culprit;
import dev.hiptrace.replay.idle.IdleStack;
import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.job.Origin;
import dev.hiptrace.replay.job.Records;
import dev.hiptrace.replay.text.KernelLabels;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.HostSample;
import dev.hiptrace.trace.ThreadRecord;
import dev.hiptrace.trace.UnfinishedCall;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The kernels, calls and sampled stacks of one instance, to say what lies behind a part. */
final class Clues {
  /** Something that took less of a part's time does not explain it. */
  private static final double MIN_SHARE = 0.25;

  private record Clue(Part part, Origin origin, String what, boolean sampled) {}

  /**
   * What happened at a line.
   *
   * @param place what to compare with other instances: the line or, of samples, its method
   */
  private record Suspect(String line, String place, String what, long ns) {
    Suspect withNs(long otherNs) {
      return new Suspect(line, place, what, otherNs);
    }
  }

  private final Jvm jvm;
  private final int maxClues;
  private final Map<Clue, Long> cluesNs = new LinkedHashMap<>();
  private final Map<Part, List<Suspect>> suspects = new EnumMap<>(Part.class);
  private long seenOnHostNs;

  Clues(Jvm jvm, int maxClues) {
    this.jvm = jvm;
    this.maxClues = maxClues;
  }

  void add(ThreadRecord record, long ns) {
    Clue clue = clueOf(record);
    if (clue == null) {
      return;
    }
    seenOnHostNs += clue.part == Part.HOST ? ns : 0;
    if (cluesNs.size() < maxClues || cluesNs.containsKey(clue)) {
      cluesNs.merge(clue, ns, Long::sum);
    }
  }

  private @Nullable Clue clueOf(ThreadRecord record) {
    Origin origin = jvm.attribution().originOf(record);
    if (record instanceof GpuOp op && Records.occupiesGpu(op)) {
      return new Clue(Part.GPU, origin, Records.opName(op), false);
    }
    if (record instanceof ApiCall call) {
      Part part = Split.waitsForGpu(call) ? Part.WAITING_FOR_GPU : Part.HOST;
      return new Clue(part, origin, call.name(), false);
    }
    if (record instanceof UnfinishedCall call) {
      return new Clue(Part.WAITING_FOR_GPU, origin, call.name() + ", which never returned", false);
    }
    if (record instanceof HostSample sample) {
      Part part = Activities.isLockWait(sample.state()) ? Part.LOCKS : Part.HOST;
      return new Clue(part, origin, Activities.of(sample), true);
    }
    return null;
  }

  /**
   * Names what took longer here than in the usual instances, of which there may be none.
   *
   * @param excessNs by how much the part is longer than theirs
   */
  Optional<Instances.Reason> explain(
      Part part, long excessNs, List<Clues> usual, KernelLabels labels) {
    // A thread that waits for another of the same instance is not what holds it up.
    Comparator<Suspect> likeliestFirst =
        Comparator.comparing((Suspect suspect) -> suspect.what.equals(Activities.WAITING))
            .thenComparingLong(suspect -> -suspect.ns);
    double minNs = MIN_SHARE * (double) excessNs;
    return suspects(part).stream()
        .filter(suspect -> (double) suspect.ns >= minNs)
        .map(suspect -> suspect.withNs(suspect.ns - Kind.median(usual, of -> of.ns(part, suspect))))
        .filter(suspect -> (double) suspect.ns >= minNs)
        .min(likeliestFirst)
        .map(suspect -> new Instances.Reason(part, words(part, suspect, labels), suspect.line));
  }

  private static String words(Part part, Suspect suspect, KernelLabels labels) {
    return part == Part.GPU ? labels.of(suspect.what) : suspect.what;
  }

  /** The time that samples and calls show of host code. */
  long seenOnHostNs() {
    return seenOnHostNs;
  }

  private long ns(Part part, Suspect like) {
    return suspects(part).stream()
        .filter(suspect -> suspect.place.equals(like.place) && suspect.what.equals(like.what))
        .mapToLong(Suspect::ns)
        .sum();
  }

  private List<Suspect> suspects(Part part) {
    return suspects.computeIfAbsent(
        part, unused -> Stream.concat(timed(part), sampled(part)).toList());
  }

  private Stream<Map.Entry<Clue, Long>> of(Part part) {
    return cluesNs.entrySet().stream().filter(clue -> clue.getKey().part == part);
  }

  private Stream<Suspect> timed(Part part) {
    Map<Suspect, Long> sumsNs = new LinkedHashMap<>();
    of(part)
        .filter(clue -> !clue.getKey().sampled)
        .forEach(
            clue -> {
              String what = (part == Part.GPU ? "" : "in ") + clue.getKey().what;
              String line = jvm.attribution().caller(clue.getKey().origin);
              sumsNs.merge(new Suspect(line, line, what, 0), clue.getValue(), Long::sum);
            });
    return sumsNs.entrySet().stream().map(sum -> sum.getKey().withNs(sum.getValue()));
  }

  /** A sample of a thread inside the runtime is left to its call, which is timed exactly. */
  private Stream<Suspect> sampled(Part part) {
    Map<Origin, Long> callsNs = new HashMap<>();
    Stream.concat(of(Part.HOST), of(Part.WAITING_FOR_GPU))
        .filter(clue -> !clue.getKey().sampled)
        .forEach(clue -> callsNs.merge(clue.getKey().origin, clue.getValue(), Long::sum));
    Stream<IdleStack> stacks =
        of(part)
            .filter(clue -> clue.getKey().sampled)
            .map(
                entry -> {
                  Clue clue = entry.getKey();
                  boolean isNative = clue.what.equals(Activities.NATIVE);
                  long inCallsNs = isNative ? callsNs.getOrDefault(clue.origin, 0L) : 0;
                  Cause cause = part == Part.LOCKS ? Cause.LOCK : Cause.HOST;
                  return new IdleStack(clue.origin, cause, clue.what, entry.getValue() - inCallsNs);
                });
    return Culprit.of(jvm.attribution(), IdleStack.sum(stacks)).stream()
        .map(
            culprit ->
                new Suspect(
                    culprit.line().toString(),
                    culprit.line().method(),
                    culprit.activity(),
                    culprit.ns()));
  }
}
