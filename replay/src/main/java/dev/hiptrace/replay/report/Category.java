package dev.hiptrace.replay.report;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.hiptrace.replay.job.Records;
import dev.hiptrace.replay.text.Text;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.HostSample;

/** What a bar of the timeline is. Each has a colour, and only bars of one category merge. */
enum Category {
  KERNEL,
  COPY,
  FILL,
  BARRIER,
  SYNC,
  MEMORY,
  CALL,
  FAILED,
  RANGE,
  METHOD,
  MARK,
  PAUSE,
  WINDOW,
  IDLE,
  MIGRATION,
  PAGE_FAULT,
  RUNNING,
  NATIVE,
  WAITING,
  LOCKED;

  static Category of(GpuOp op) {
    return switch (op.kind()) {
      case KERNEL -> KERNEL;
      case COPY -> COPY;
      case FILL -> FILL;
      case BARRIER -> BARRIER;
    };
  }

  static Category of(ApiCall call) {
    if (call.faulted() || (!Records.succeeded(call) && call.category() != ApiCall.Category.POLL)) {
      return FAILED;
    }
    return switch (call.category()) {
      case LAUNCH, GRAPH_LAUNCH -> KERNEL;
      case COPY -> COPY;
      case FILL -> FILL;
      case SYNC -> SYNC;
      case ALLOCATE, FREE, ALLOCATE_HOST, FREE_HOST -> MEMORY;
      default -> CALL;
    };
  }

  static Category of(HostSample sample) {
    return switch (sample.state()) {
      case RUNNING -> RUNNING;
      case NATIVE -> NATIVE;
      case BLOCKED, LOCKED -> LOCKED;
      case WAITING, SLEEPING -> WAITING;
    };
  }

  @JsonValue
  String words() {
    return Text.words(this);
  }
}
