package dev.hiptrace.replay.job;

import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.Frame;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.JavaPath;
import dev.hiptrace.trace.ThreadRecord;
import dev.hiptrace.trace.encoding.CallerRule;
import dev.hiptrace.trace.encoding.Frameworks;
import dev.hiptrace.trace.encoding.StoredFrame;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Names the Java caller of a path. The choice depends on all paths, so it is final only after a
 * whole pass.
 */
public final class Attribution {

  private static final Set<ApiCall.Category> WORK =
      EnumSet.of(
          ApiCall.Category.ALLOCATE,
          ApiCall.Category.FREE,
          ApiCall.Category.ALLOCATE_HOST,
          ApiCall.Category.FREE_HOST,
          ApiCall.Category.COPY,
          ApiCall.Category.FILL,
          ApiCall.Category.LAUNCH,
          ApiCall.Category.GRAPH_LAUNCH,
          ApiCall.Category.SYNC);

  /** Kept apart, since a wrapper that checks for errors after a launch is no caller for that. */
  private final CallerRule ofWork;

  private final CallerRule ofAnyCall;
  private final CallerOptions options;
  private final Set<String> classNames = new HashSet<>();
  private final Set<JavaPath> workPaths = new HashSet<>();
  private final BitSet seenWorking = new BitSet();
  private final BitSet seen = new BitSet();
  private final Map<String, Frame> firstCallSites = new HashMap<>();
  private final Set<String> sharedMethods = new HashSet<>();
  private Map<JavaPath, String> chosen = new HashMap<>();

  Attribution(CallerOptions options) {
    this.options = options;
    ofWork = new CallerRule(options::ownerOf);
    ofAnyCall = new CallerRule(options::ownerOf);
  }

  /** Whether the record is GPU work, or a call of the kinds that the agent finds a path for. */
  public static boolean isWork(ThreadRecord record) {
    return record instanceof ApiCall call
        ? WORK.contains(call.category())
        : record instanceof GpuOp op && Records.isWork(op);
  }

  void observe(ThreadRecord record) {
    if (record instanceof GpuOp op && op.capturePath().isPresent()) {
      // The capture's own calls may have been made while tracing was paused.
      JavaPath captured = op.capturePath().get();
      if (!workPaths.contains(captured)) {
        learn(captured, true);
      }
    }
    int index = Records.pathIndex(record);
    if (seenWorking.get(index) || record.path().isEmpty()) {
      return;
    }
    boolean isWork = isWork(record);
    if (isWork || (record instanceof ApiCall && !seen.get(index))) {
      seenWorking.set(index, isWork);
      seen.set(index);
      learn(record.path().get(), isWork);
    }
  }

  private void learn(JavaPath path, boolean isWork) {
    List<StoredFrame> frames = stored(path);
    if (isWork) {
      workPaths.add(path);
      ofWork.add(frames);
    }
    ofAnyCall.add(frames);
    frames.forEach(frame -> classNames.add(frame.className()));
    noteCallSites(withoutJdk(path));
    chosen = new HashMap<>();
  }

  private static List<StoredFrame> stored(JavaPath path) {
    return path.frames().stream()
        .map(frame -> new StoredFrame(frame.className(), frame.methodName(), frame.line()))
        .toList();
  }

  Set<String> classNames() {
    return classNames;
  }

  /** Where the record's cost belongs. */
  public Origin originOf(ThreadRecord record) {
    JavaPath captured =
        record instanceof GpuOp op && options.followsCaptures()
            ? op.capturePath().orElse(null)
            : null;
    return new Origin(record.path().orElse(null), Origin.Link.of(record), captured);
  }

  /** Returns {@code com.acme.Model.forward:88}. */
  public String caller(JavaPath path) {
    return chosen.computeIfAbsent(path, unused -> choose(path).toString());
  }

  /** For an op in a graph, that is the line which captured it. */
  public String caller(Origin origin) {
    return origin.capturePath() == null ? launcher(origin) : caller(origin.capturePath());
  }

  /** The caller of the call itself, even for an op in a graph. */
  public String launcher(Origin origin) {
    return origin.path() == null ? origin.whyNoPath() : caller(origin.path());
  }

  private Frame choose(JavaPath path) {
    StoredFrame caller = (workPaths.contains(path) ? ofWork : ofAnyCall).callerOf(stored(path));
    return new Frame(caller.className(), caller.methodName(), caller.line());
  }

  public boolean isUsers(Frame frame) {
    return ofAnyCall.ownerOf(frame.className()) == Frameworks.Owner.USER;
  }

  /**
   * Whether a framework chose the GPU calls at this path: one lies between them and the user's
   * code, and is more than a binding.
   */
  public boolean endsInFramework(JavaPath path) {
    List<Frame> frames = path.frames();
    for (int i = frames.size() - 1; i >= 0 && !isUsers(frames.get(i)); i--) {
      String name = frames.get(i).className();
      if (Frameworks.ownerOf(name) == Frameworks.Owner.FRAMEWORK && !Frameworks.isBinding(name)) {
        return true;
      }
    }
    return false;
  }

  /**
   * The line to edit. That is the caller, unless it calls a method of its own class which nothing
   * else calls: such a method is no shared wrapper, so its line says more.
   */
  public String lineToFix(Origin origin) {
    JavaPath path = origin.path();
    if (path == null) {
      return origin.whyNoPath();
    }
    List<Frame> frames = withoutJdk(path);
    Frame line = choose(path);
    for (Frame callee : frames.subList(frames.lastIndexOf(line) + 1, frames.size())) {
      if (sharedMethods.contains(callee.method())
          || isUsers(callee) != isUsers(line)
          || !topLevelClass(callee).equals(topLevelClass(line))) {
        break;
      }
      line = callee;
    }
    return line.toString();
  }

  private void noteCallSites(List<Frame> frames) {
    for (int i = 1; i < frames.size(); i++) {
      // A bridge method has the name of the method that it calls.
      if (frames.get(i).method().equals(frames.get(i - 1).method())) {
        continue;
      }
      Frame earlier = firstCallSites.putIfAbsent(frames.get(i).method(), frames.get(i - 1));
      if (earlier != null && !earlier.equals(frames.get(i - 1))) {
        sharedMethods.add(frames.get(i).method());
      }
    }
  }

  private static String topLevelClass(Frame frame) {
    return frame.className().split("\\$", 2)[0];
  }

  /** An origin's stack as text, without the JDK's frames. */
  public List<String> stack(Origin origin) {
    return origin.stack(this::withoutJdk, Frame::toString, note -> note);
  }

  /** A path's frames, outermost first, without the JDK's: threads, reflection, method handles. */
  public List<Frame> withoutJdk(JavaPath path) {
    List<Frame> own =
        path.frames().stream()
            .filter(frame -> ofAnyCall.ownerOf(frame.className()) != Frameworks.Owner.JDK)
            .toList();
    return own.isEmpty() ? path.frames() : own;
  }
}
