package dev.hiptrace.agent;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Holds notices until the drain can put them in the trace. */
public final class Notices {
  private static final int MAX_NOTICES = 200;

  private final Set<String> seen = new HashSet<>();
  private final List<String> waiting = new ArrayList<>();

  public synchronized void add(String text) {
    if (seen.size() < MAX_NOTICES && seen.add(text)) {
      waiting.add(seen.size() < MAX_NOTICES ? text : "further notices about classes are left out");
    }
  }

  public synchronized List<String> take() {
    List<String> taken = List.copyOf(waiting);
    waiting.clear();
    return taken;
  }
}
