package dev.hiptrace.replay.job;

import dev.hiptrace.trace.Frame;
import dev.hiptrace.trace.JavaPath;
import dev.hiptrace.trace.ThreadRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Where a piece of work came from, as far as the trace knows. A cheap key for maps.
 *
 * @param capturePath of an op in a graph, the path that put it there; {@code path} is the launch's
 */
public record Origin(@Nullable JavaPath path, Link link, @Nullable JavaPath capturePath) {
  /** How the thread that made the call is tied to the path. */
  public enum Link {
    OWN_THREAD,
    /** A native worker made the call, and the path is that of the Java thread that waited. */
    FOR_WAITING_THREAD,
    /** A native worker made the call, and there is no path. */
    SEVERAL_THREADS_WAITED;

    public static Link of(ThreadRecord record) {
      if (record.forWaitingThread()) {
        return FOR_WAITING_THREAD;
      }
      return record.severalThreadsWaited() ? SEVERAL_THREADS_WAITED : OWN_THREAD;
    }
  }

  public static final Origin UNKNOWN = new Origin(null, Link.OWN_THREAD, null);

  // These stand among frames, and have no dot that would pass for a package's.
  public static final String NO_PATH = "(no Java path)";
  public static final String SEVERAL_THREADS = "(several Java threads could own this)";
  public static final String WORKER = "(native worker, inferred)";
  public static final String CAPTURED = "(captured at)";

  /** Of the call itself, even for an op in a graph. */
  public static Origin ofCall(ThreadRecord record) {
    return new Origin(record.path().orElse(null), Link.of(record), null);
  }

  public boolean isWorker() {
    return link == Link.FOR_WAITING_THREAD;
  }

  /** What stands in for a caller if there is no path. */
  String whyNoPath() {
    return link == Link.SEVERAL_THREADS_WAITED ? SEVERAL_THREADS : NO_PATH;
  }

  /**
   * The stack to draw, outermost first: the call's frames, and under them those of the capture,
   * from where the two part.
   */
  public <T> List<T> stack(
      Function<JavaPath, List<Frame>> framesOf,
      Function<Frame, T> frame,
      Function<String, T> note) {
    List<Frame> called = path == null ? List.of() : framesOf.apply(path);
    List<T> stack = new ArrayList<>(called.stream().map(frame).toList());
    if (path == null) {
      stack.add(note.apply(whyNoPath()));
    } else if (isWorker()) {
      stack.add(note.apply(WORKER));
    }
    if (capturePath != null) {
      List<Frame> captured = framesOf.apply(capturePath);
      int shared = 0;
      while (shared < Math.min(called.size(), captured.size() - 1)
          && called.get(shared).equals(captured.get(shared))) {
        shared++;
      }
      stack.add(note.apply(CAPTURED));
      captured.stream().skip(shared).map(frame).forEach(stack::add);
    }
    return stack;
  }
}
