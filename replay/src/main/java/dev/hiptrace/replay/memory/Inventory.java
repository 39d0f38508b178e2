package dev.hiptrace.replay.memory;

import dev.hiptrace.replay.measure.Resources.Kind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one process held at one moment. The JSON of {@code hiptrace memory} has these records. Times
 * count from the job's start.
 *
 * @param timeNs null if the process has no such moment, for the reason that {@code when} gives
 * @param when the moment, in words
 * @param complete false if the trace lacks calls that may have made or released something
 */
record Inventory(
    String process,
    long pid,
    String host,
    String state,
    String description,
    @Nullable Long timeNs,
    String when,
    boolean complete,
    long deviceBytes,
    long pinnedBytes,
    List<Holder> holders,
    List<Device> devices,
    List<String> notes) {

  /**
   * What one Java line had made, and not yet released.
   *
   * @param framework true if a framework made them, whose pool may hide the real owner
   * @param maybeReleased how many of them may have been released unseen, if any
   */
  record Holder(
      String caller,
      Kind kind,
      @Nullable Integer device,
      long count,
      long bytes,
      long firstCreatedNs,
      @Nullable Boolean framework,
      @Nullable Boolean nativeWorker,
      @Nullable Long maybeReleased,
      List<String> path) {}

  /** One device's buffers: at the moment, at the device's own peak, and at the end. */
  record Device(
      @Nullable Integer device,
      @Nullable String name,
      @Nullable Long memoryBytes,
      long bytes,
      long peakBytes,
      long peakNs,
      long endBytes) {}
}
