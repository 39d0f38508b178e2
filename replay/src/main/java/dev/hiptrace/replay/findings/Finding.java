package dev.hiptrace.replay.findings;

import dev.hiptrace.replay.text.Units;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Something worth fixing, and where.
 *
 * @param rule a fixed id, such as {@code sync-per-launch}
 * @param path the path that cost most, among those with this caller
 * @param timeNs the time at stake, if the rule is about time
 * @param bytes the memory at stake, if the rule is about memory
 */
public record Finding(
    String rule,
    String title,
    String process,
    String caller,
    List<String> path,
    long count,
    @Nullable Long timeNs,
    @Nullable Long bytes,
    String evidence,
    String advice) {

  /** What is at stake, in a few characters. */
  public String stake() {
    return timeNs != null
        ? Units.time(timeNs)
        : bytes != null ? Units.bytes(bytes) : Units.count(count) + "x";
  }
}
