package dev.hiptrace.replay.report;

/** A line of a record's details. */
record Fact(String name, String value) {
  static final String EXTERNAL_ID = "External id";
  static final String KERNEL = "Kernel";
  static final String HOST_MEMORY = "Host memory";
}
