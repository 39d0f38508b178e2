package dev.hiptrace.instrumentation;

import dev.hiptrace.hooks.HiptraceHooks;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Numbers the methods that have scopes, and keeps track of which have ranges. */
final class ScopedMethods {
  /** For each class and name, its overloads' ids by descriptor. */
  private final Map<String, Map<String, Integer>> ids = new HashMap<>();

  /** A stack walk names a method but not its overload, so ranges learned from one go to all. */
  private final Set<String> learnedCallers = new HashSet<>();

  private final BitSet timed = new BitSet();
  private final Transformer.Host host;
  private int count;

  ScopedMethods(Transformer.Host host) {
    this.host = host;
  }

  /** Returns a negative number once there are too many. */
  synchronized int idOf(String owner, String method, String descriptor) {
    Map<String, Integer> overloads = overloads(owner, method);
    if (!overloads.containsKey(descriptor) && count < HiptraceHooks.MAX_METHODS) {
      overloads.put(descriptor, count++);
      ids.put(owner + "." + method, overloads);
    }
    return overloads.getOrDefault(descriptor, -1);
  }

  synchronized boolean contains(String owner, String method) {
    return !overloads(owner, method).isEmpty();
  }

  synchronized boolean isLearnedCaller(String owner, String method) {
    return learnedCallers.contains(owner + "." + method);
  }

  synchronized boolean hasRanges(String owner, String method) {
    return overloads(owner, method).values().stream().anyMatch(timed::get);
  }

  synchronized void learnCaller(String owner, String method) {
    // If one overload has ranges already, that is the one.
    if (!hasRanges(owner, method) && learnedCallers.add(owner + "." + method)) {
      overloads(owner, method).values().forEach(id -> time(id, owner, method, "", null));
    }
  }

  /** An empty name stands for the method's own; a group makes every range count. */
  synchronized void time(int id, String owner, String method, String name, @Nullable String group) {
    String className = Scopes.dotted(owner);
    timed.set(id);
    host.time(id, className, method, name.isEmpty() ? className + "." + method : name, group);
  }

  private Map<String, Integer> overloads(String owner, String method) {
    return ids.getOrDefault(owner + "." + method, new HashMap<>());
  }
}
