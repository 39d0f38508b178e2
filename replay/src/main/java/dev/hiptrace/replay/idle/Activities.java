package dev.hiptrace.replay.idle;

import dev.hiptrace.trace.Frame;
import dev.hiptrace.trace.HostSample;
import dev.hiptrace.trace.JavaPath;
import dev.hiptrace.trace.encoding.Frameworks;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Says in a few words what a sampled thread was doing. They stand among frames, so have no dot. */
public final class Activities {
  public static final String COMPUTING = "computing";
  public static final String NATIVE = "in native code";
  public static final String IO = "in I/O";
  public static final String SLEEPING = "sleeping";
  public static final String WAITING = "waiting";

  /** Host code of which there are no samples. */
  public static final String UNSAMPLED = Cause.HOST.words();

  private static final List<String> IO_CLASSES =
      List.of(
          "java.io.File",
          "java.io.RandomAccessFile",
          "java.io.UnixFileSystem",
          "java.net.",
          "jdk.internal.net.",
          "sun.net.",
          "sun.nio.ch.",
          "sun.nio.fs.");

  private Activities() {}

  public static String of(HostSample sample) {
    return of(sample.state(), sample.path().orElse(null), sample.blocker().orElse(""));
  }

  static String of(HostSample.State state, @Nullable JavaPath path, String lock) {
    return switch (state) {
      case RUNNING -> COMPUTING;
      case NATIVE -> isInIo(path) ? IO : NATIVE;
      // A virtual thread parks where a platform thread would block in the kernel.
      case WAITING -> isInIo(path) ? IO : WAITING;
      case SLEEPING -> SLEEPING;
      case BLOCKED -> "waiting for a monitor";
      case LOCKED ->
          "waiting for a " + (lock.isEmpty() ? "lock" : lock.substring(lock.lastIndexOf('.') + 1));
    };
  }

  public static boolean isLockWait(HostSample.State state) {
    return state == HostSample.State.BLOCKED || state == HostSample.State.LOCKED;
  }

  private static boolean isInIo(@Nullable JavaPath path) {
    List<Frame> frames = path == null ? List.of() : path.frames();
    for (int i = frames.size() - 1; i >= 0; i--) {
      String name = frames.get(i).className();
      if (Frameworks.ownerOf(name) != Frameworks.Owner.JDK) {
        break;
      }
      if (IO_CLASSES.stream().anyMatch(name::startsWith)) {
        return true;
      }
    }
    return false;
  }
}
