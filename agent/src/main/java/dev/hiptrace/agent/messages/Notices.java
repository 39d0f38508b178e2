package dev.hiptrace.agent.messages;

import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Holds notices until the drain can put them in the trace. */
public final class Notices {
  private static final int MAX_NOTICES = 200;

  private final Set<String> seen = new HashSet<>();
  private final Queue<String> waiting = new ArrayDeque<>();

  public synchronized void add(String text) {
    if (seen.size() < MAX_NOTICES && seen.add(text)) {
      waiting.add(seen.size() < MAX_NOTICES ? text : "further notices about classes are left out");
    }
  }

  /** Tells the user too. */
  public void warn(String text) {
    Messages.say(text);
    add(text);
  }

  /** Returns the oldest that is waiting, or null. */
  public synchronized @Nullable String take() {
    return waiting.poll();
  }
}
