package dev.hiptrace;

/** An open range, for try-with-resources. */
public final class Range implements AutoCloseable {
  private final long token;

  Range(long token) {
    this.token = token;
  }

  /** Closes this range and any that are still open inside it. Closing twice does nothing. */
  @Override
  public void close() {
    Recorder.close(token);
  }
}
