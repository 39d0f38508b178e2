package dev.hiptrace.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Locale;

/** The agent's lines on stderr. */
public final class Messages {
  private Messages() {}

  /** It writes past {@code System.err}, which the application may have replaced or locked. */
  public static void say(String text) {
    String line = "hiptrace: " + text.replace('\n', ' ').replace('\r', ' ') + "\n";
    try {
      new FileOutputStream(FileDescriptor.err).write(line.getBytes(UTF_8));
    } catch (IOException closed) {
      // There is nobody to tell.
    }
  }

  public static String tracingIsOff(String reason) {
    return reason + ". Tracing is off.";
  }

  /** The operating system's reason, without the path that Java puts in front. */
  public static String reason(Throwable failure) {
    return switch (failure) {
      case AccessDeniedException e -> "permission denied";
      case FileAlreadyExistsException e -> "not a folder";
      case NoSuchFileException e -> "no such folder";
      case FileSystemException e -> String.valueOf(e.getReason()).toLowerCase(Locale.ROOT);
      case IOException e -> String.valueOf(e.getMessage());
      default -> failure.toString();
    };
  }
}
