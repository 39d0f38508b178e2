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
    if (thrown instanceof Failure failure) {
      return failure;
    }
    if (thrown instanceof UncheckedIOException e) {
      return of(requireNonNull(e.getCause()));
    }
    if (thrown instanceof IOException e) {
      return new Failure(OTHER, describe(e));
    }
    if (thrown instanceof OutOfMemoryError) {
      return new Failure(OTHER, "out of memory; give Java more with HIPTRACE_JAVA_OPTS=-Xmx4g");
    }
    StackTraceElement[] stack = thrown.getStackTrace();
    return new Failure(
        OTHER, "internal error: " + thrown + (stack.length > 0 ? " in " + stack[0] : ""));
  }

  /** The JDK gives these exceptions no message but the file's name. */
  public static String describe(IOException e) {
    if (e instanceof AccessDeniedException) {
      return e.getMessage() + ": permission denied";
    }
    if (e instanceof NoSuchFileException) {
      return e.getMessage() + ": no such file or folder";
    }
    if (e instanceof FileAlreadyExistsException) {
      return e.getMessage() + " is a file, not a folder";
    }
    return requireNonNullElse(e.getMessage(), e.toString());
  }

  public int exitCode() {
    return exitCode;
  }
}
