package dev.hiptrace.gpu;

/** A missing runtime or device, or a call that failed. The message is meant for the user. */
public final class GpuException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public GpuException(String message) {
    super(message);
  }

  GpuException(String message, Throwable cause) {
    super(message, cause);
  }
}
