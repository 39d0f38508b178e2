package dev.hiptrace.replay.findings;

import dev.hiptrace.replay.job.GpuApi;
import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.job.ProcessFacts;
import dev.hiptrace.replay.job.Records;
import dev.hiptrace.replay.measure.Holders;
import dev.hiptrace.replay.measure.Resources.Kind;
import dev.hiptrace.replay.measure.Resources.Refusal;
import dev.hiptrace.replay.measure.Resources.Resource;
import dev.hiptrace.replay.measure.Snapshot;
import dev.hiptrace.replay.text.Units;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Calls that failed for want of memory, and who held it. Once memory is full, whichever line comes
 * next fails, so all failures for one kind of memory are one problem.
 */
final class OutOfMemory {
  static final String RULE = "out-of-memory";

  private static final int MAX_HOLDERS = 5;
  private static final int MAX_OTHER_LINES = 3;

  /** The failures for one kind of memory. The first at which most was held stands for them. */
  private static final class Shortage {
    final Sites<Kind> failures = new Sites<>();
    final Snapshot holders;
    Refusal worst;
    boolean laterSucceeded;

    Shortage(Refusal first) {
      worst = first;
      holders = new Snapshot(first.timeNs());
    }
  }

  private final Map<Kind, Shortage> shortages = new EnumMap<>(Kind.class);

  void refused(Refusal refusal) {
    Shortage shortage = shortages.computeIfAbsent(refusal.kind(), unused -> new Shortage(refusal));
    shortage.failures.add(refusal.origin(), refusal.kind(), 1, 0, 0);
    if (refusal.heldBytes() > shortage.worst.heldBytes()) {
      shortage.worst = refusal;
      shortage.holders.moveTo(refusal.timeNs());
      shortage.laterSucceeded = false;
    }
  }

  void created(Resource resource) {
    Shortage shortage = shortages.get(resource.kind());
    if (shortage != null) {
      Refusal worst = shortage.worst;
      shortage.laterSucceeded |=
          worst.competesWith(resource)
              && resource.origin().equals(worst.origin())
              && worst.bytes() > 0
              && resource.bytes() >= worst.bytes();
    }
  }

  void released(Resource resource, long timeNs) {
    Shortage shortage = shortages.get(resource.kind());
    if (shortage != null) {
      shortage.holders.noteRelease(resource, timeNs);
    }
  }

  List<Problem> conclude(Jvm jvm, List<Resource> unreleased) {
    return shortages.values().stream().map(one -> problem(jvm, one, unreleased)).toList();
  }

  private static Problem problem(Jvm jvm, Shortage shortage, List<Resource> unreleased) {
    Refusal worst = shortage.worst;
    Holders holders =
        new Holders(
            jvm, worst.timeNs(), shortage.holders.alive(unreleased).filter(worst::competesWith));
    Optional<Long> sizeBytes =
        worst.kind() == Kind.DEVICE_BUFFER
            ? ProcessFacts.memoryBytes(jvm, worst.device())
            : Optional.empty();
    List<Sites.Site<Kind>> failures = shortage.failures.byCaller(jvm);
    long count = failures.stream().mapToLong(Sites.Site::count).sum();
    Sites<Kind> shown = new Sites<>();
    shown.add(worst.origin(), worst.kind(), count, 0, worst.bytes());
    Sites.Site<Kind> site = shown.byCaller(jvm).get(0);

    List<String> evidence = new ArrayList<>(List.of(request(jvm, worst), held(worst, sizeBytes)));
    boolean neverFits = sizeBytes.filter(size -> worst.bytes() > size).isPresent();
    if (neverFits) {
      evidence.add("The request alone is more than the device has.");
    } else if (sizeBytes.filter(size -> worst.bytes() <= size - worst.heldBytes()).isPresent()) {
      evidence.add(
          "The trace cannot tell what took the rest: other processes, the runtime's own needs, or gaps between buffers.");
    }
    if (shortage.laterSucceeded) {
      evidence.add("The same request succeeded later.");
    }
    if (count > 1) {
      evidence.add(others(count, site.caller(), failures));
    }
    evidence.addAll(holders.doubts());

    String title =
        worst.kind() == Kind.DEVICE_BUFFER ? "Out of GPU memory" : "Out of pinned memory";
    Problem problem =
        site.aboutMemory(RULE, title, String.join(" ", evidence), advice(neverFits, holders))
            .with(largest(holders))
            .atAnyLine();
    return neverFits
        ? problem
        : problem.inFramework(
            "Use smaller batches, and close tensors or arrays sooner. The framework's own statistics show what fills its pool.");
  }

  private static String request(Jvm jvm, Refusal refusal) {
    return "At %s, %s %sreturned %s."
        .formatted(
            Units.time(jvm.sinceStart(refusal.timeNs())),
            refusal.function(),
            refusal.bytes() == 0 ? "" : "asked for " + Units.bytes(refusal.bytes()) + " and ",
            ErrorCodes.describe(GpuApi.ofFunction(refusal.function()), Records.OUT_OF_MEMORY));
  }

  private static String held(Refusal refusal, Optional<Long> sizeBytes) {
    String where =
        refusal.kind() == Kind.PINNED_BUFFER
            ? "of pinned memory"
            : sizeBytes.map(size -> "of the " + Units.bytes(size) + " ").orElse("")
                + (refusal.device() < 0
                    ? "on its GPUs"
                    : "on " + Records.deviceName(refusal.device()));
    return "The process's traced buffers took "
        + Units.bytes(refusal.heldBytes())
        + " "
        + where
        + ".";
  }

  private static String others(long count, String shownLine, List<Sites.Site<Kind>> failures) {
    List<String> lines =
        failures.stream().map(Sites.Site::caller).filter(line -> !line.equals(shownLine)).toList();
    String named = String.join(", ", lines.subList(0, Math.min(lines.size(), MAX_OTHER_LINES)));
    return Units.count(count, "call")
        + " failed in this way"
        + (lines.isEmpty() ? "" : ", also at " + named)
        + (lines.size() > MAX_OTHER_LINES ? " and elsewhere." : ".");
  }

  private static String advice(boolean neverFits, Holders holders) {
    if (neverFits) {
      return "Check how the size is worked out, or do the work in pieces.";
    }
    return holders.lines().isEmpty()
        ? "Ask for less, or see what else uses the memory."
        : "Release what these lines hold sooner, or ask for less. 'hiptrace memory --at failure' lists them all.";
  }

  private static List<Finding.Related> largest(Holders holders) {
    return holders.lines().stream()
        .limit(MAX_HOLDERS)
        .map(
            line ->
                new Finding.Related(
                    line.caller(),
                    (line.inFramework() ? "made a framework take " : "held ")
                        + Holders.amount(line.kind(), line.count(), line.bytes())))
        .toList();
  }
}
