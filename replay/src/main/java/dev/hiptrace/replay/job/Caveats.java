package dev.hiptrace.replay.job;

import static java.util.stream.Collectors.joining;

import dev.hiptrace.replay.text.Units;
import dev.hiptrace.trace.Lost;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Says what holds for several JVMs once, with their count. */
public final class Caveats {
  private static final int MAX_NAMED = 3;

  /** A figure with its unit, or with the noun that it counts, which may be a plural. */
  private static final Pattern FIGURE =
      Pattern.compile("\\d[\\d.,]*( ([num]?s|([KMGT]i)?B|records?|windows?)\\b)?");

  /** One JVM may have several caveats that differ only in their figures. */
  private record Wording(String withoutFigures, int occurrence) {}

  private Caveats() {}

  /** Caveats that differ only in their figures count as one. */
  public static List<String> of(List<Jvm> jvms, Function<Jvm, List<String>> caveatsOf) {
    if (jvms.size() == 1) {
      return caveatsOf.apply(jvms.get(0));
    }
    Map<Wording, Map<Jvm, String>> groups = new LinkedHashMap<>();
    for (Jvm jvm : jvms) {
      Map<String, Integer> seen = new HashMap<>();
      for (String caveat : caveatsOf.apply(jvm)) {
        String words = FIGURE.matcher(caveat).replaceAll("#");
        Wording wording = new Wording(words, seen.merge(words, 1, Integer::sum));
        groups.computeIfAbsent(wording, unused -> new LinkedHashMap<>()).put(jvm, caveat);
      }
    }
    return groups.values().stream().map(group -> line(group, jvms.size())).toList();
  }

  private static String line(Map<Jvm, String> group, int allJvms) {
    Map.Entry<Jvm, String> first = group.entrySet().iterator().next();
    boolean same = group.values().stream().allMatch(first.getValue()::equals);
    return who(group.keySet(), allJvms)
        + (same ? "" : "; the figures are those of " + first.getKey().label())
        + ": "
        + first.getValue();
  }

  /** Losses are added up, since one JVM's count says nothing about another's. */
  static List<String> ofLosses(List<Jvm> jvms) {
    Map<Lost.Cause, Map<Jvm, List<Lost>>> byCause = new LinkedHashMap<>();
    for (Jvm jvm : jvms) {
      for (Lost lost : jvm.coverage().losses()) {
        byCause
            .computeIfAbsent(lost.cause(), unused -> new LinkedHashMap<>())
            .computeIfAbsent(jvm, unused -> new ArrayList<>())
            .add(lost);
      }
    }
    return byCause.values().stream()
        .map(
            group ->
                (jvms.size() == 1 ? "" : who(group.keySet(), jvms.size()) + ": ")
                    + Coverage.describe(group.values().stream().flatMap(List::stream).toList()))
        .toList();
  }

  private static String who(Collection<Jvm> jvms, int allJvms) {
    if (jvms.size() == 1) {
      return "Process " + labels(jvms, 1);
    }
    return jvms.size() == allJvms
        ? "All " + Units.count(allJvms) + " processes"
        : "%s of %s processes (%s)"
            .formatted(Units.count(jvms.size()), Units.count(allJvms), labels(jvms, MAX_NAMED));
  }

  static String labels(Collection<Jvm> jvms, int maxNamed) {
    return jvms.stream()
        .limit(maxNamed)
        .map(Jvm::label)
        .collect(joining(", ", "", jvms.size() > maxNamed ? ", ..." : ""));
  }
}
