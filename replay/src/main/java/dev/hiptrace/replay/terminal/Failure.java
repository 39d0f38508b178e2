package dev.hiptrace.replay.terminal;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;

/** Ends a command with one line on stderr and an exit code. */
public final class Failure extends RuntimeException {
  public static final int CHECK_FAILED = 1;
  public static final int BAD_USAGE = 2;
  public static final int BAD_TRACE = 3;
  public static final int OTHER = 4;

  private static final long serialVersionUID = 1;

  private final int exitCode;

  public Failure(int exitCode, String message) {
    super(message);
    this.exitCode = exitCode;
  }

  public static Failure of(Throwable thrown) {
    return switch (thrown) {
      case Failure failure -> failure;
      case UncheckedIOException e -> of(requireNonNull(e.getCause()));
      case IOException e -> new Failure(OTHER, describe(e));
      case OutOfMemoryError _ ->
          new Failure(OTHER, "out of memory; give Java more with HIPTRACE_JAVA_OPTS=-Xmx4g");
      default -> {
        StackTraceElement[] stack = thrown.getStackTrace();
        yield new Failure(
            OTHER, "internal error: " + thrown + (stack.length > 0 ? " in " + stack[0] : ""));
      }
    };
  }

  /** The JDK gives these exceptions no message but the file's name. */
  public static String describe(IOException e) {
    return switch (e) {
      case AccessDeniedException _ -> e.getMessage() + ": permission denied";
      case NoSuchFileException _ -> e.getMessage() + ": no such file or folder";
      case FileAlreadyExistsException _ -> e.getMessage() + " is a file, not a folder";
      default -> requireNonNullElse(e.getMessage(), e.toString());
    };
  }

  public int exitCode() {
    return exitCode;
  }
}
