package dev.hiptrace.agent.options;

/** An option that cannot be used. The message is for the user. */
public final class OptionException extends Exception {
  private static final long serialVersionUID = 1;

  OptionException(String message) {
    super(message);
  }
}
