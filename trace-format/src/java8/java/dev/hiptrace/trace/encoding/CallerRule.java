package dev.hiptrace.trace.encoding;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * The rule that {@code Callers} describes. The agent gives ranges by it, so that they are around
 * the callers that a reader will name. Paths have their outermost frame first.
 */
public final class CallerRule {
  private final Function<String, Frameworks.Owner> list;
  private final Map<String, Frameworks.Owner> owners = new HashMap<>();

  private final Map<String, Set<Integer>> linesByMethod = new HashMap<>();

  public CallerRule() {
    this(Frameworks::ownerOf);
  }

  /** With another answer than {@link Frameworks} has for some classes. */
  public CallerRule(Function<String, Frameworks.Owner> list) {
    this.list = list;
  }

  /** Notes a path that led to GPU work. */
  public void add(List<StoredFrame> path) {
    for (int i = 0; i < path.size(); i++) {
      StoredFrame frame = path.get(i);
      if (frame.line() > 0 && !onlyForwards(path, i)) {
        linesByMethod.computeIfAbsent(frame.method(), method -> new HashSet<>()).add(frame.line());
      }
    }
  }

  /**
   * A frame has no descriptor, so a bridge method or an overload looks like another line of the
   * method that it calls. A recursion differs from those in going on.
   */
  private static boolean onlyForwards(List<StoredFrame> path, int index) {
    return callsItsNamesake(path, index)
        && (index == 0 || !path.get(index - 1).isAt(path.get(index)));
  }

  private static boolean callsItsNamesake(List<StoredFrame> path, int index) {
    return index + 1 < path.size() && path.get(index).isInMethodOf(path.get(index + 1));
  }

  /** The caller for a path that is not empty. */
  public StoredFrame callerOf(List<StoredFrame> path) {
    StoredFrame binding = null;
    List<StoredFrame> own = new ArrayList<>();
    List<StoredFrame> aboveBinding = new ArrayList<>();
    List<StoredFrame> ofFrameworks = new ArrayList<>();
    for (int i = path.size() - 1; i >= 0; i--) {
      StoredFrame frame = path.get(i);
      Frameworks.Owner owner = ownerOf(frame.className());
      if (owner == Frameworks.Owner.JDK) {
        continue;
      }
      binding = binding == null ? frame : binding;
      if (owner == Frameworks.Owner.USER) {
        own.add(frame);
        if (!frame.className().equals(binding.className())) {
          aboveBinding.add(frame);
        }
      } else if (owner == Frameworks.Owner.FRAMEWORK
          && !Frameworks.packageOf(frame.className())
              .equals(Frameworks.packageOf(binding.className()))) {
        ofFrameworks.add(frame);
      }
    }
    // A one-class program is its own binding, and an executor may run no code of the user's.
    List<StoredFrame> candidates =
        !aboveBinding.isEmpty() ? aboveBinding : !own.isEmpty() ? own : ofFrameworks;
    if (candidates.isEmpty()) {
      return binding == null ? path.get(path.size() - 1) : binding;
    }
    return candidates.stream().filter(this::branches).findFirst().orElse(candidates.get(0));
  }

  /** Whether the frame's method has two or more call sites that lead to GPU work. */
  public boolean branches(StoredFrame frame) {
    Set<Integer> lines = linesByMethod.get(frame.method());
    return lines != null && lines.size() > 1;
  }

  public Frameworks.Owner ownerOf(String className) {
    return owners.computeIfAbsent(className, list);
  }
}
