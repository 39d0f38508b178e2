package dev.hiptrace.replay.idle;

import dev.hiptrace.replay.job.Attribution;
import dev.hiptrace.trace.Frame;
import dev.hiptrace.trace.JavaPath;
import java.util.List;

/**
 * The part of a sampled stack that its reader wrote.
 *
 * @param frames outermost first, and never empty
 * @param callee the method that the innermost had called, or empty
 */
record OwnFrames(List<Frame> frames, String callee) {
  static OwnFrames of(Attribution attribution, JavaPath path, String activity) {
    List<Frame> all = path.frames();
    Frame last = all.get(all.size() - 1);
    List<Frame> own = all.stream().filter(attribution::isUsers).toList();
    if (own.isEmpty()) {
      own = attribution.withoutJdk(path);
    }
    // The class that makes a native call is a binding, and its caller says what the call is for.
    int end = own.size();
    while (activity.equals(Activities.NATIVE)
        && end > 0
        && own.get(end - 1).className().equals(last.className())) {
      end--;
    }
    own = end == 0 ? own : own.subList(0, end);
    int next = all.lastIndexOf(own.get(own.size() - 1)) + 1;
    return new OwnFrames(own, next < all.size() ? all.get(next).method() : "");
  }

  Frame innermost() {
    return frames.get(frames.size() - 1);
  }
}
