package dev.hiptrace.trace;

import java.util.List;
import java.util.Optional;

/** Which way a copy goes. */
public enum Direction {
  HOST_TO_HOST,
  HOST_TO_DEVICE,
  DEVICE_TO_HOST,
  DEVICE_TO_DEVICE;

  private static final List<Direction> ALL = List.of(values());

  static Optional<Direction> decode(long field) {
    return field > 0 && field <= ALL.size()
        ? Optional.of(ALL.get((int) field - 1))
        : Optional.empty();
  }
}
