package dev.hiptrace.replay.findings;

import dev.hiptrace.replay.job.Origin;
import dev.hiptrace.replay.text.Units;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Something worth fixing, and where.
 *
 * @param rule a fixed id, such as {@code sync-per-launch}
 * @param process where it cost most, and where the evidence is from
 * @param processes all that have it, if there are several; the count and the stake are their sums
 * @param path the path that cost most, among those with this caller
 * @param nativeWorker true if a native worker made calls, so that the caller is inferred
 * @param startUp true if the time is spent once, and not in the steady state
 * @param timeNs the time that the fix would save, if the rule is about time
 * @param bytes the memory at stake, if the rule is about memory
 * @param kernel the full name of a kernel that the evidence shortens
 */
public record Finding(
    String rule,
    String title,
    String process,
    @Nullable List<String> processes,
    String caller,
    List<String> path,
    @Nullable Boolean nativeWorker,
    @Nullable Boolean startUp,
    long count,
    @Nullable Long timeNs,
    @Nullable Long bytes,
    String evidence,
    @Nullable List<Related> related,
    String advice,
    @Nullable String kernel) {
  private static final String GAP = "...";

  /** One of the lines that the evidence speaks of, and its part in the problem. */
  public record Related(String caller, String what) {}

  public String where(boolean nameProcess) {
    String line = nativeWorker == null ? caller : caller + " " + Origin.WORKER;
    if (!nameProcess) {
      return line;
    }
    String others = processes == null ? "" : " and " + Units.count(processes.size() - 1, "other");
    return line + " in process " + process + others;
  }

  /** A framework's pool is no fault. */
  boolean onlyInforms() {
    return rule.equals(Leftovers.POOL);
  }

  public List<String> relatedLines() {
    return related == null
        ? List.of()
        : related.stream().map(line -> line.caller + ": " + line.what).toList();
  }

  /** The caller, some frames that led to it, and some that it called. Dots stand for the rest. */
  public List<String> around(int maxFrames) {
    int from =
        Math.max(0, Math.min(path.lastIndexOf(caller) - maxFrames / 2, path.size() - maxFrames));
    int to = Math.min(path.size(), from + maxFrames);
    List<String> frames = new ArrayList<>(path.subList(from, to));
    if (from > 0) {
      frames.add(0, GAP);
    }
    if (to < path.size()) {
      frames.add(GAP);
    }
    return frames;
  }

  /** What is at stake, in a few characters. */
  public String stake() {
    return timeNs != null
        ? Units.time(timeNs)
        : bytes != null ? Units.bytes(bytes) : Units.count(count) + "x";
  }
}
