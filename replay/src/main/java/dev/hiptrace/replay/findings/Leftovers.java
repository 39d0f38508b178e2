package dev.hiptrace.replay.findings;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.job.Origin;
import dev.hiptrace.replay.measure.Holders;
import dev.hiptrace.replay.measure.Resources.Kind;
import dev.hiptrace.replay.measure.Resources.Resource;
import dev.hiptrace.replay.text.Text;
import dev.hiptrace.replay.text.Units;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Tells what is still held at a trace's end apart: growth, leaks, and a framework's pool. */
final class Leftovers {
  static final String GROWING = "growing-memory";
  static final String POOL = "framework-pool";

  private static final int MAX_PATHS = 100_000;
  private static final int MAX_LINES_NAMED = 3;
  private static final int MIN_POOL_SIZE = 16;
  private static final String HIDDEN_OWNER =
      " This line made the framework ask for most; the real owner may be another.";

  private final Map<Origin, Long> longestLifeNs = new HashMap<>();
  private long lastWorkNs = Long.MIN_VALUE;

  void noteWork(long timeNs) {
    lastWorkNs = Math.max(lastWorkNs, timeNs);
  }

  void noteRelease(Resource resource, long timeNs) {
    if (longestLifeNs.size() < MAX_PATHS || longestLifeNs.containsKey(resource.origin())) {
      longestLifeNs.merge(resource.origin(), timeNs - resource.createdNs(), Math::max);
    }
  }

  /** Takes them oldest first. */
  List<Problem> conclude(Jvm jvm, List<Resource> unreleased) {
    List<Problem> problems = new ArrayList<>();
    List<Resource> own = new ArrayList<>();
    List<Resource> pooled = new ArrayList<>();
    for (Resource resource : unreleased) {
      if (jvm.coverage().hasAllCallsFrom(resource.createdNs())) {
        (resource.isFrameworks(jvm.attribution()) ? pooled : own).add(resource);
      }
    }
    Map<Origin, String> lines = new HashMap<>();
    Function<Resource, Object> lineAndKind =
        one ->
            List.of(lines.computeIfAbsent(one.origin(), jvm.attribution()::lineToFix), one.kind());
    Set<Object> growing = new HashSet<>();
    for (List<Resource> ofLine : split(own, lineAndKind)) {
      if (findGrowth(jvm, ofLine, problems)) {
        growing.add(lineAndKind.apply(ofLine.get(0)));
      }
    }
    for (List<Resource> ofKind : split(pooled, Resource::kind)) {
      if (findGrowthInPool(jvm, ofKind, lineAndKind, problems)) {
        pooled.removeIf(one -> one.kind() == ofKind.get(0).kind());
      }
    }
    if (jvm.coverage().hasAllCallsSince(jvm.trace().endNs())) {
      for (Sites.Site<Kind> site : byLine(jvm, own)) {
        problems.add(leak(site, growing.contains(List.of(site.caller(), site.key()))));
      }
      pooled.removeIf(one -> one.bytes() == 0);
      if (!pooled.isEmpty()) {
        problems.add(pool(jvm, pooled));
      }
    }
    return problems;
  }

  private static Collection<List<Resource>> split(
      List<Resource> resources, Function<Resource, Object> key) {
    return resources.stream().collect(groupingBy(key, LinkedHashMap::new, toList())).values();
  }

  private static List<Sites.Site<Kind>> byLine(Jvm jvm, List<Resource> resources) {
    Sites<Kind> sites = new Sites<>();
    resources.forEach(one -> sites.add(one.origin(), one.kind(), 1, 0, one.bytes()));
    return sites.byCaller(jvm);
  }

  /** Any line may be the one that finds a pool empty, so growth can be spread over many. */
  private boolean findGrowthInPool(
      Jvm jvm, List<Resource> pool, Function<Resource, Object> line, List<Problem> problems) {
    boolean found = false;
    for (List<Resource> ofLine : split(pool, line)) {
      found |= findGrowth(jvm, ofLine, problems);
    }
    return found || findGrowth(jvm, pool, problems);
  }

  private boolean findGrowth(Jvm jvm, List<Resource> held, List<Problem> problems) {
    // A cache of fixed size always holds its newest entries, so only older ones count.
    long lifeNs =
        held.stream()
            .mapToLong(one -> longestLifeNs.getOrDefault(one.origin(), 0L))
            .max()
            .orElse(0);
    long endNs = lastWorkNs - 2 * lifeNs;
    List<Resource> overdue = held.stream().filter(one -> one.createdNs() <= endNs).toList();
    Growth growth = new Growth(overdue, endNs);
    if (!growth.goesOn()) {
      return false;
    }
    List<Sites.Site<Kind>> lines = byLine(jvm, overdue);
    Sites.Site<Kind> all = sum(lines);
    String noun = Text.words(all.key());
    String evidence =
        "Made over %s and still held: %s, or %s more each second."
            .formatted(
                Units.time(growth.spanNs()),
                amount(all),
                all.bytes() == 0
                    ? Units.decimal(growth.perSecond(all.count()))
                    : Units.bytes(Math.round(growth.perSecond(all.bytes()))));
    Problem problem =
        all.aboutMemory(
                GROWING,
                "Ever more " + noun + "s",
                evidence + (overdue.get(0).isFrameworks(jvm.attribution()) ? HIDDEN_OWNER : ""),
                "Release each when its work is done, or bound the cache that keeps them.")
            .inFramework("Close each step's tensors or arrays, and keep none in a growing list.")
            .with(largest(lines));
    problems.add(lines.size() > 1 ? problem.atAnyLine() : problem);
    return true;
  }

  private Problem pool(Jvm jvm, List<Resource> held) {
    String amounts =
        split(held, Resource::kind).stream()
            .map(one -> Units.bytes(bytes(one)) + " of " + Text.words(one.get(0).kind()) + "s")
            .collect(joining(" and "));
    long lateBytes = bytes(new Growth(held, lastWorkNs).inLastQuarter());
    String trend =
        lateBytes == 0
            ? "It had levelled off."
            : Units.bytes(lateBytes) + " came in the last quarter of its time.";
    return sum(byLine(jvm, held))
        .aboutMemory(
            POOL,
            "Kept by a framework",
            "Native code kept " + amounts + ", as a pool does. " + trend + HIDDEN_OWNER,
            lateBytes == 0
                ? "That is no fault, if it fits."
                : "Trace for longer, to see whether it levels off.")
        .atAnyLine();
  }

  private static long bytes(List<Resource> resources) {
    return resources.stream().mapToLong(Resource::bytes).sum();
  }

  private static Problem leak(Sites.Site<Kind> site, boolean grows) {
    String noun = Text.words(site.key());
    // The trace does not show whether a line called the runtime itself, or a library that did.
    boolean mayBePool = !grows && site.bytes() == 0 && site.count() >= MIN_POOL_SIZE;
    return site.aboutMemory(
        "leaked-" + noun.substring(noun.indexOf(' ') + 1),
        "Leaked " + noun + (site.count() == 1 ? "" : "s"),
        "Made here and not released before the JVM exited: "
            + amount(site)
            + "."
            + (grows ? " This is what its growth left behind." : ""),
        "Release each in a finally block or a close method; the garbage collector does not."
            + (mayBePool
                ? " If this line calls a native library, they may be that library's pool, and no fault."
                : ""));
  }

  private static Sites.Site<Kind> sum(List<Sites.Site<Kind>> lines) {
    return lines.stream().reduce(Sites.Site::plus).orElseThrow();
  }

  private static String amount(Sites.Site<Kind> site) {
    return Holders.amount(site.key(), site.count(), site.bytes());
  }

  private static List<Finding.Related> largest(List<Sites.Site<Kind>> lines) {
    return lines.stream()
        .limit(lines.size() > 1 ? MAX_LINES_NAMED : 0)
        .map(line -> new Finding.Related(line.caller(), amount(line)))
        .toList();
  }
}
