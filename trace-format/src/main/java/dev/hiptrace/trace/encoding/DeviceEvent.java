package dev.hiptrace.trace.encoding;

/** The values of {@link Field#EVENT_KIND}. */
public enum DeviceEvent {
  COUNTERS,
  MIGRATION
}
