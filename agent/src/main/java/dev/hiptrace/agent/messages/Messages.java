package dev.hiptrace.agent.messages;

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
    if (failure instanceof AccessDeniedException) {
      return "permission denied";
    } else if (failure instanceof FileAlreadyExistsException) {
      return "not a folder";
    } else if (failure instanceof NoSuchFileException) {
      return "no such folder";
    } else if (failure instanceof FileSystemException) {
      return String.valueOf(((FileSystemException) failure).getReason()).toLowerCase(Locale.ROOT);
    }
    return failure instanceof IOException
        ? String.valueOf(failure.getMessage())
        : failure.toString();
  }
}
