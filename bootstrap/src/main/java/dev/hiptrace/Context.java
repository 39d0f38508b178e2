package dev.hiptrace;

import org.jspecify.annotations.Nullable;

/** A key and a value that are open on a thread, for try-with-resources. */
public final class Context implements AutoCloseable {
  private final @Nullable Object token;

  Context(@Nullable Object token) {
    this.token = token;
  }

  /**
   * Closes this context and any that are still open inside it. Closing twice, or on another thread,
   * does nothing.
   */
  @Override
  public void close() {
    Recorder.closeContext(token);
  }
}
