package dev.hiptrace.trace.encoding;

/** The kinds of record other than API calls, whose kinds come from their signatures. */
public enum RecordKind {
  OP,
  RANGE,
  MARK,
  JVM_PAUSE,
  WINDOW,
  PC_SAMPLE,
  HOST_SAMPLE,
  /** What a device reported of itself; {@link DeviceEvent} says which. */
  DEVICE_EVENT
}
