package dev.hiptrace.trace;

import dev.hiptrace.trace.encoding.CallerRule;
import dev.hiptrace.trace.encoding.StoredFrame;
import java.util.List;

/**
 * Chooses, for each path, the frame that a person would name as the caller. It skips the JDK,
 * frameworks and the class that makes the native call, and takes the innermost method with two or
 * more call sites that lead to GPU work, or else the innermost frame left. Add all paths first.
 */
public final class Callers {
  private final CallerRule rule = new CallerRule();

  /** Starts with no paths. */
  public Callers() {}

  /** Notes a path, outermost frame first, that led to GPU work. */
  public void add(List<Frame> path) {
    rule.add(stored(path));
  }

  /** The caller for a path that is not empty. */
  public Frame callerOf(List<Frame> path) {
    return Frame.of(rule.callerOf(stored(path)));
  }

  /** Whether the frame's method has two or more call sites that lead to GPU work. */
  public boolean branches(Frame frame) {
    return rule.branches(frame.stored());
  }

  private static List<StoredFrame> stored(List<Frame> path) {
    return path.stream().map(Frame::stored).toList();
  }
}
