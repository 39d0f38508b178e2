package dev.hiptrace.junit;

import static java.util.stream.Collectors.joining;

import dev.hiptrace.replay.job.Attribution;
import dev.hiptrace.replay.job.Origin;
import dev.hiptrace.replay.text.Text;
import dev.hiptrace.replay.text.Units;
import dev.hiptrace.trace.Frame;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** An amount, and the Java lines that make it up. */
final class Tally {
  private static final int MAX_LINES = 10;

  private record Source(Origin origin, String what) {}

  private final Map<Source, Long> amounts = new HashMap<>();

  void add(Origin origin, String what, long amount) {
    amounts.merge(new Source(origin, what), amount, Long::sum);
  }

  long total() {
    return amounts.values().stream().mapToLong(Long::longValue).sum();
  }

  /** A line of text for each Java line, the largest first. Each begins with a line break. */
  String describe(Attribution attribution) {
    Map<String, Long> byLine = new TreeMap<>();
    amounts.forEach(
        (source, amount) ->
            byLine.merge(
                source.what + " at " + where(source.origin, attribution), amount, Long::sum));
    int more = byLine.size() - MAX_LINES;
    return byLine.entrySet().stream()
            .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
            .limit(MAX_LINES)
            .map(
                line ->
                    "\n  " + Units.count(line.getValue()) + "  " + Text.printable(line.getKey()))
            .collect(joining())
        + (more > 0 ? "\n  and " + Units.count(more, "more line") : "");
  }

  /**
   * Adds the block's own line, or on another thread its task's, since the caller may be a helper.
   */
  private static String where(Origin origin, Attribution attribution) {
    String caller = attribution.lineToFix(origin);
    List<Frame> frames = origin.path() == null ? List.of() : origin.path().frames();
    int recorder =
        frames.stream().map(Frame::className).toList().lastIndexOf(GpuRecorder.class.getName());
    return frames.stream()
        .skip(recorder + 1L)
        .filter(attribution::isUsers)
        .findFirst()
        .map(Frame::toString)
        .filter(line -> !line.equals(caller))
        .map(line -> caller + ", under " + Text.withoutPackage(line))
        .orElse(caller);
  }
}
