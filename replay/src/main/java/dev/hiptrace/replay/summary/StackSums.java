package dev.hiptrace.replay.summary;

import dev.hiptrace.replay.idle.Cause;
import dev.hiptrace.replay.idle.IdleStack;
import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.trace.Frame;
import dev.hiptrace.trace.JavaPath;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToIntFunction;

/**
 * Adds up the host's time over all JVMs, by stack. Samples scatter over the lines of a method, so
 * those share a row, which names the line that took longest.
 */
final class StackSums {
  private static final int MAX_KEPT = 20_000;
  private static final int MAX_LISTED = 1000;

  private record Key(Cause cause, String activity, List<Frame> callers, String method) {}

  private static final class Row {
    final Map<String, Long> linesNs = new TreeMap<>();
    long ns;
    int threads;
  }

  private final Map<Key, Row> rows = new LinkedHashMap<>();
  private long totalNs;

  void add(Jvm jvm, List<IdleStack> stacks) {
    add(jvm, stacks, unused -> 0);
  }

  /** The stacks come longest first. */
  void add(Jvm jvm, List<IdleStack> stacks, ToIntFunction<List<IdleStack>> threadsAt) {
    totalNs += stacks.stream().mapToLong(IdleStack::ns).sum();
    Map<Row, List<IdleStack>> ofRows = new LinkedHashMap<>();
    for (IdleStack stack : stacks.subList(0, Math.min(stacks.size(), MAX_KEPT))) {
      String line = stack.cause().stopsAllThreads() ? "(all threads)" : stack.line(jvm);
      Key key = key(jvm, stack, line);
      if (rows.size() < MAX_KEPT || rows.containsKey(key)) {
        Row row = rows.computeIfAbsent(key, unused -> new Row());
        row.ns += stack.ns();
        row.linesNs.merge(line, stack.ns(), Long::sum);
        ofRows.computeIfAbsent(row, unused -> new ArrayList<>()).add(stack);
      }
    }
    ofRows.forEach((row, ofRow) -> row.threads += threadsAt.applyAsInt(ofRow));
  }

  private static Key key(Jvm jvm, IdleStack stack, String line) {
    JavaPath path = stack.origin().path();
    List<Frame> frames = path == null ? List.of() : jvm.attribution().withoutJdk(path);
    int at = frames.stream().map(Frame::toString).toList().lastIndexOf(line);
    return at < 0
        ? new Key(stack.cause(), stack.activity(), List.of(), line)
        : new Key(stack.cause(), stack.activity(), frames.subList(0, at), frames.get(at).method());
  }

  long totalNs() {
    return totalNs;
  }

  /** Longest first, and then one row for all that is not listed. */
  List<Summary.HostStack> rows() {
    List<Summary.HostStack> listed = new ArrayList<>();
    rows.entrySet().stream()
        .sorted(Comparator.comparingLong(entry -> -entry.getValue().ns))
        .limit(MAX_LISTED)
        .forEach(entry -> listed.add(row(entry.getKey(), entry.getValue())));
    long restNs = totalNs - listed.stream().mapToLong(Summary.HostStack::ns).sum();
    if (restNs > 0) {
      listed.add(new Summary.HostStack(null, "", "(other stacks)", List.of(), restNs, null));
    }
    return listed;
  }

  private static Summary.HostStack row(Key key, Row row) {
    Integer threads = row.threads > 0 ? row.threads : null;
    return new Summary.HostStack(
        key.cause.id(),
        key.activity,
        Collections.max(row.linesNs.entrySet(), Map.Entry.comparingByValue()).getKey(),
        key.callers.stream().map(Frame::toString).toList(),
        row.ns,
        threads);
  }
}
