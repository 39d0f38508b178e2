package dev.hiptrace.replay.instances;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.hiptrace.replay.job.Coverage;
import dev.hiptrace.replay.job.Job;
import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.terminal.Failure;
import dev.hiptrace.replay.text.KernelLabels;
import dev.hiptrace.replay.text.RangeNames;
import dev.hiptrace.replay.text.Units;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds a job's instances and explains the slowest, in memory that does not grow with their number.
 * One pass times them all. A second splits the slowest, and a few others to compare them with.
 */
public final class InstanceAnalysis {
  private static final int MAX_SLOWEST = 1000;

  /** For all splits together: 64 MB of instants, and about 30 MB of clues. */
  private static final int ALL_INSTANTS = 1 << 29;

  private static final int ALL_CLUES = 300_000;
  private static final int MAX_INSTANTS = 1 << 22;

  /** A part that is longer than usual by less of the instance's time is not what makes it slow. */
  private static final double NOTABLE_EXCESS = 0.1;

  /** An instance is explained only if tracing was on for this share of it. */
  private static final double MIN_TRACED = 0.9;

  private final Job job;
  private final By by;
  private final Census census;
  private final Map<Instance, Split> splits = new LinkedHashMap<>();
  private final Map<Instance, Map<Part, Long>> partsNs = new HashMap<>();

  private InstanceAnalysis(Job job, By by, Census census) {
    this.job = job;
    this.by = by;
    this.census = census;
  }

  /** Where no range of the application's passes the filter, those of its methods are taken. */
  public static Instances of(Job job, By by, int wanted) {
    int slowest = Math.min(wanted, MAX_SLOWEST);
    Census census = count(job, new Census(by, false, slowest));
    if (census.slowest().isEmpty() && by.sort() == By.Sort.RANGE) {
      census = count(job, new Census(by, true, slowest));
    }
    if (census.slowest().isEmpty() && by.isTag()) {
      refuseUnknownKey(by, census.keys);
    }
    return new InstanceAnalysis(job, by, census).explain();
  }

  private static Census count(Job job, Census census) {
    job.jvms().forEach(census::read);
    return census;
  }

  private static void refuseUnknownKey(By by, Set<String> keys) {
    boolean isKey = keys.stream().map(String::strip).anyMatch(by.key()::equalsIgnoreCase);
    String known = keys.stream().map(By::spelling).collect(joining(", "));
    if (by.sort() == By.Sort.CONTEXT ? !isKey : isKey) {
      throw new Failure(
          Failure.BAD_USAGE,
          (isKey ? "no record has an external id" : "no record has the context '" + by.key() + "'")
              + "; --by takes thread, range, id, or a key given to Hiptrace.context"
              + (keys.isEmpty() ? ", of which this trace has none" : ", such as " + known));
    }
  }

  private Instances explain() {
    List<Instance> slowest = census.slowest();
    split(slowest);
    KernelLabels labels = job.kernelLabels();
    List<Instances.Value> values = census.values.rows();
    List<String> caveats = new ArrayList<>(job.caveats());
    census.values.caveat().filter(unused -> !values.isEmpty()).ifPresent(caveats::add);
    if (slowest.size() == MAX_SLOWEST && census.times.statistics().count() > MAX_SLOWEST) {
      caveats.add("Only the slowest " + Units.count(MAX_SLOWEST, "instance") + " are listed.");
    }
    return new Instances(
        by.key(),
        job.simulated(),
        job.jvms().size(),
        caveats,
        census.times.statistics(),
        census
            .kinds
            .all()
            .filter(unused -> !by.isTag())
            .map(kind -> new Instances.Named(kind.name, kind.times.statistics()))
            .sorted(
                Comparator.comparingLong((Instances.Named kind) -> -kind.time().totalNs())
                    .thenComparing(Instances.Named::name))
            .toList(),
        values,
        slowest.stream().map(instance -> describe(instance, labels)).toList());
  }

  private void split(List<Instance> slowest) {
    List<Instance> chosen =
        Stream.concat(
                slowest.stream(),
                slowest.stream().flatMap(slow -> census.kindOf(slow).examples().stream()))
            .distinct()
            .toList();
    Map<Jvm, List<Split>> byJvm = new LinkedHashMap<>();
    for (Instance instance : chosen) {
      int instants = Math.min(ALL_INSTANTS / Split.TIME_SETS / chosen.size(), MAX_INSTANTS);
      Split split = new Split(instance, instants, ALL_CLUES / chosen.size());
      splits.put(instance, split);
      byJvm.computeIfAbsent(instance.jvm, unused -> new ArrayList<>()).add(split);
    }
    byJvm.forEach((jvm, ofJvm) -> new SplitPass(by, ofJvm, census.owners.get(jvm)).read(jvm));
    splits.forEach((instance, split) -> partsNs.put(instance, split.partsNs(by.isTag())));
  }

  private Instances.Slow describe(Instance instance, KernelLabels labels) {
    Split split = requireNonNull(splits.get(instance));
    Map<Part, Long> own = requireNonNull(partsNs.get(instance));
    Map<Part, Long> usual = usualNs(census.kindOf(instance));
    boolean sampled = census.sampled.contains(instance.jvm);
    return new Instances.Slow(
        RangeNames.isOperator(instance.name) ? RangeNames.stem(instance.name) : instance.name,
        instance.jvm.label(),
        by.isTag() ? null : (Long) instance.tie,
        instance.jvm.sinceStart(instance.beginNs),
        instance.durationNs(),
        split.ops,
        split.opsNs,
        parts(own, sampled),
        census.kindOf(instance).count() > 1 ? parts(usual, sampled) : null,
        reason(split, own, usual, labels),
        filter(instance));
  }

  private Map<Part, Long> usualNs(Kind kind) {
    Map<Part, Long> medians = new EnumMap<>(Part.class);
    for (Part part : Part.values()) {
      medians.put(
          part,
          Kind.median(
              kind.examples(), one -> requireNonNull(partsNs.get(one)).getOrDefault(part, 0L)));
    }
    return medians;
  }

  /** The part that is longest beyond the usual or, of an instance like any other, the longest. */
  private Instances.Reason reason(
      Split split, Map<Part, Long> own, Map<Part, Long> usual, KernelLabels labels) {
    Instance instance = split.instance;
    Map<Part, Long> excess = new EnumMap<>(own);
    usual.forEach((part, ns) -> excess.merge(part, -ns, Long::sum));
    long mostNs = Collections.max(excess.values());
    boolean isUnusual = (double) mostNs >= NOTABLE_EXCESS * (double) instance.durationNs();
    Map.Entry<Part, Long> worst =
        Collections.max((isUnusual ? excess : own).entrySet(), Map.Entry.comparingByValue());
    if (worst.getKey() == Part.HOST && !wasTraced(instance)) {
      return new Instances.Reason(Part.HOST, "or time in which tracing was off", null);
    }
    List<Clues> ofUsual =
        census.kindOf(instance).examples().stream()
            .filter(unused -> isUnusual)
            .map(example -> requireNonNull(splits.get(example)).clues)
            .toList();
    boolean isUnseen =
        worst.getKey() == Part.HOST
            && census.sampled.contains(instance.jvm)
            && split.clues.seenOnHostNs() < worst.getValue() / 2;
    return split
        .clues
        .explain(worst.getKey(), worst.getValue(), ofUsual, labels)
        .orElse(
            new Instances.Reason(
                worst.getKey(), isUnseen ? "not sampled, so it may be a lock" : null, null));
  }

  private static Instances.Parts parts(Map<Part, Long> ns, boolean sampled) {
    return new Instances.Parts(
        ns.getOrDefault(Part.GPU, 0L),
        ns.getOrDefault(Part.WAITING_FOR_GPU, 0L),
        sampled ? ns.get(Part.LOCKS) : null,
        ns.getOrDefault(Part.GC, 0L),
        ns.getOrDefault(Part.HOST, 0L),
        ns.getOrDefault(Part.BETWEEN, 0L));
  }

  private static boolean wasTraced(Instance instance) {
    long onNs = 0;
    for (Coverage.Span on : instance.jvm.coverage().windows()) {
      onNs +=
          Math.max(
              0, Math.min(on.endNs(), instance.endNs) - Math.max(on.beginNs(), instance.beginNs));
    }
    return (double) onNs >= MIN_TRACED * (double) instance.durationNs();
  }

  private List<String> filter(Instance instance) {
    List<String> words = new ArrayList<>();
    if (job.jvms().size() > 1) {
      words.add("--process=" + instance.jvm.label());
    }
    if (by.sort() == By.Sort.CONTEXT) {
      words.add("--context=" + by.key() + "=" + instance.name);
    } else if (!by.isTag()) {
      words.add("--thread=" + instance.tie);
    }
    if (by.sort() == By.Sort.RANGE || by.sort() == By.Sort.ID) {
      words.add("--from=" + Units.seconds(instance.jvm.sinceStart(instance.beginNs)) + "s");
      words.add("--to=" + Units.seconds(instance.jvm.sinceStart(instance.endNs) + 1) + "s");
    }
    return words;
  }
}
