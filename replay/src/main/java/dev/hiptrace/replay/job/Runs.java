package dev.hiptrace.replay.job;

import dev.hiptrace.trace.Trace;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Tells the runs in a folder apart. Its methods take traces in the order in which they began. */
final class Runs {
  private Runs() {}

  /** All JVMs of the newest trace's {@code hiptrace run}, or else all that overlap that trace. */
  static List<Trace> latest(List<Trace> traces) {
    Trace newest = traces.get(traces.size() - 1);
    String id = idOf(newest);
    return traces.stream()
        .filter(trace -> id == null ? endNs(trace) >= startNs(newest) : id.equals(idOf(trace)))
        .toList();
  }

  /** A run ends when no JVM is alive, and its {@code hiptrace run} starts no further one. */
  static int count(List<Trace> traces) {
    Map<@Nullable String, Long> endsById = new HashMap<>();
    traces.forEach(trace -> endsById.merge(idOf(trace), endNs(trace), Math::max));
    endsById.remove(null);
    int runs = 0;
    long runEndNs = Long.MIN_VALUE;
    for (Trace trace : traces) {
      runs += runs == 0 || startNs(trace) > runEndNs ? 1 : 0;
      runEndNs = Math.max(runEndNs, endsById.getOrDefault(idOf(trace), endNs(trace)));
    }
    return runs;
  }

  static long startNs(Trace trace) {
    return trace.toEpochNs(trace.startNs());
  }

  private static long endNs(Trace trace) {
    return Math.max(startNs(trace), trace.toEpochNs(trace.endNs()));
  }

  private static @Nullable String idOf(Trace trace) {
    return trace.process().get("run");
  }
}
