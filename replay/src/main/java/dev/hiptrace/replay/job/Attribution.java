package dev.hiptrace.replay.job;

import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.Callers;
import dev.hiptrace.trace.Frame;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.JavaPath;
import dev.hiptrace.trace.ThreadRecord;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Names the Java caller of a path. The choice depends on all paths, so it is final only after a
 * whole pass.
 */
public final class Attribution {
  public static final String NO_PATH = "(no Java path)";

  private static final List<String> JDK =
      List.of("java.", "javax.", "jdk.", "sun.", "com.sun.tools.");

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
  private final Callers ofWork = new Callers();

  private final Callers ofAnyCall = new Callers();
  private final Set<JavaPath> workPaths = new HashSet<>();
  private final BitSet seenWorking = new BitSet();
  private final BitSet seen = new BitSet();
  private final Map<String, Frame> firstCallSites = new HashMap<>();
  private final Set<String> sharedMethods = new HashSet<>();
  private Map<JavaPath, String> chosen = new HashMap<>();

  /** Whether the record is GPU work, or a call of the kinds that the agent finds a path for. */
  public static boolean isWork(ThreadRecord record) {
    return record instanceof ApiCall call
        ? WORK.contains(call.category())
        : record instanceof GpuOp op && Records.isWork(op);
  }

  void observe(ThreadRecord record) {
    int index = Records.pathIndex(record);
    if (seenWorking.get(index) || record.path().isEmpty()) {
      return;
    }
    JavaPath path = record.path().get();
    boolean isWork = isWork(record);
    if (isWork) {
      seenWorking.set(index);
      workPaths.add(path);
      ofWork.add(path.frames());
    }
    if (isWork || (record instanceof ApiCall && !seen.get(index))) {
      seen.set(index);
      ofAnyCall.add(path.frames());
      noteCallSites(withoutJdk(path));
      chosen = new HashMap<>();
    }
  }

  /** Returns {@code com.acme.Model.forward:88}. */
  public String caller(@Nullable JavaPath path) {
    return path == null ? NO_PATH : chosen.computeIfAbsent(path, unused -> choose(path).toString());
  }

  private Frame choose(JavaPath path) {
    return (workPaths.contains(path) ? ofWork : ofAnyCall).callerOf(path.frames());
  }

  /**
   * The line to edit. That is the caller, unless it calls a method of its own class which nothing
   * else calls: such a method is no shared wrapper, so its line says more.
   */
  public String lineToFix(@Nullable JavaPath path) {
    if (path == null) {
      return NO_PATH;
    }
    List<Frame> frames = withoutJdk(path);
    Frame line = choose(path);
    for (Frame callee : frames.subList(frames.lastIndexOf(line) + 1, frames.size())) {
      if (sharedMethods.contains(callee.method())
          || !topLevelClass(callee).equals(topLevelClass(line))) {
        break;
      }
      line = callee;
    }
    return line.toString();
  }

  private void noteCallSites(List<Frame> frames) {
    for (int i = 1; i < frames.size(); i++) {
      Frame earlier = firstCallSites.putIfAbsent(frames.get(i).method(), frames.get(i - 1));
      if (earlier != null && !earlier.equals(frames.get(i - 1))) {
        sharedMethods.add(frames.get(i).method());
      }
    }
  }

  private static String topLevelClass(Frame frame) {
    return frame.className().split("\\$", 2)[0];
  }

  /** A path's frames, outermost first, without the JDK's: threads, reflection, method handles. */
  public static List<String> ownFrames(@Nullable JavaPath path) {
    return path == null
        ? List.of(NO_PATH)
        : withoutJdk(path).stream().map(Frame::toString).toList();
  }

  private static List<Frame> withoutJdk(JavaPath path) {
    List<Frame> own =
        path.frames().stream()
            .filter(frame -> JDK.stream().noneMatch(frame.className()::startsWith))
            .toList();
    return own.isEmpty() ? path.frames() : own;
  }
}
