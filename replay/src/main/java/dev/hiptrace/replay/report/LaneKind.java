package dev.hiptrace.replay.report;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.hiptrace.replay.text.Text;

/** What a lane of the timeline holds, in the order in which one owner's lanes are shown. */
enum LaneKind {
  JVM,
  IDLE,
  STREAM,
  MIGRATIONS,
  CALLS,
  SAMPLES,
  RANGES;

  boolean isOfGpu() {
    return this == IDLE || this == STREAM || this == MIGRATIONS;
  }

  boolean isOfThread() {
    return this == RANGES || this == CALLS || this == SAMPLES;
  }

  @JsonValue
  String words() {
    return Text.words(this);
  }
}
