package dev.hiptrace.replay.job;

import static java.util.stream.Collectors.joining;

import dev.hiptrace.trace.ThreadRecord;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The threads that are not Java's, and whose work the agent tried to tie to a Java thread. */
public final class NativeWorkers {
  private static final int MAX_NAMED = 3;

  /** The first few names, and one more to show that there are more. */
  private final Map<Origin.Link, Set<String>> names = new EnumMap<>(Origin.Link.class);

  NativeWorkers() {}

  void observe(ThreadRecord record) {
    Origin.Link link = Origin.Link.of(record);
    if (link != Origin.Link.OWN_THREAD) {
      Set<String> known = names.computeIfAbsent(link, unused -> new LinkedHashSet<>());
      if (known.size() <= MAX_NAMED) {
        known.add(Records.threadName(record));
      }
    }
  }

  public boolean any() {
    return !names.isEmpty();
  }

  List<String> caveats() {
    List<String> caveats = new ArrayList<>();
    names.forEach(
        (link, known) -> {
          String threads =
              known.stream()
                  .limit(MAX_NAMED)
                  .collect(joining(", ", "(", known.size() > MAX_NAMED ? " and others)" : ")"));
          caveats.add(
              link == Origin.Link.FOR_WAITING_THREAD
                  ? "Native workers "
                      + threads
                      + " have no Java stack. Their paths are inferred: they are those of the Java thread that was waiting in a native call meanwhile."
                  : "Several Java threads could own some work of native workers "
                      + threads
                      + ": they were waiting in different native calls, so that work has no path.");
        });
    return caveats;
  }
}
