package dev.hiptrace.trace;

import static java.util.stream.Collectors.joining;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A Java stack. A trace has one object for each, so paths are cheap keys for maps. */
public final class JavaPath {
  private final @Nullable JavaPath parent;
  private final Frame innermost;
  private final int depth;

  JavaPath(@Nullable JavaPath parent, Frame innermost) {
    this.parent = parent;
    this.innermost = innermost;
    this.depth = parent == null ? 1 : parent.depth + 1;
  }

  /** The frames, outermost first. Each call builds the list anew. */
  public List<Frame> frames() {
    Frame[] frames = new Frame[depth];
    for (JavaPath path = this; path != null; path = path.parent) {
      frames[path.depth - 1] = path.innermost;
    }
    return List.of(frames);
  }

  int depth() {
    return depth;
  }

  @Override
  public String toString() {
    return frames().stream().map(Frame::toString).collect(joining(" > "));
  }
}
