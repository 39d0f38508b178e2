package dev.hiptrace.tools;

/** A command line that cannot be carried out. The message is meant for the user. */
final class UsageException extends RuntimeException {
  private static final long serialVersionUID = 1;

  UsageException(String message) {
    super(message);
  }
}
