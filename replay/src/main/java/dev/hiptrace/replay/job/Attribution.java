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
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Names the Java caller of a path. Ask only after a whole pass: the choice depends on all paths.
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

  private final Callers callers = new Callers();
  private final BitSet seen = new BitSet();
  private final Map<JavaPath, Frame> chosen = new HashMap<>();

  /** Whether the record is GPU work, or a call of the kinds that the agent finds a path for. */
  public static boolean isWork(ThreadRecord record) {
    return record instanceof ApiCall call
        ? WORK.contains(call.category())
        : record instanceof GpuOp op && Records.isWork(op);
  }

  void observe(ThreadRecord record) {
    int index = Records.pathIndex(record);
    if (!seen.get(index) && isWork(record)) {
      seen.set(index);
      record.path().ifPresent(path -> callers.add(path.frames()));
    }
  }

  /** Returns {@code com.acme.Model.forward:88}. */
  public String caller(@Nullable JavaPath path) {
    return path == null ? NO_PATH : callerFrame(path).toString();
  }

  public Frame callerFrame(JavaPath path) {
    return chosen.computeIfAbsent(path, _ -> callers.callerOf(path.frames()));
  }

  /** A path's frames, outermost first, without the JDK's: threads, reflection, method handles. */
  public static List<String> ownFrames(@Nullable JavaPath path) {
    if (path == null) {
      return List.of(NO_PATH);
    }
    List<Frame> own =
        path.frames().stream()
            .filter(frame -> JDK.stream().noneMatch(frame.className()::startsWith))
            .toList();
    return (own.isEmpty() ? path.frames() : own).stream().map(Frame::toString).toList();
  }
}
