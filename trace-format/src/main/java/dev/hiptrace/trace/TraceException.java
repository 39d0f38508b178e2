package dev.hiptrace.trace;

import java.io.IOException;

/** A folder holds no trace that this release can read. The message says why. */
public final class TraceException extends IOException {
  private static final long serialVersionUID = 1;

  TraceException(String message) {
    super(message);
  }
}
