package dev.hiptrace.spark.tables;

import java.io.Serializable;
import java.net.URI;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A trace on a Hadoop file system, as the driver found it. Tasks read no further than this, so that
 * they agree about a copy that is still growing.
 *
 * @param status the bytes of the status file
 * @param times null if the trace cannot be read at all
 * @param problem why it cannot
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record StoredTrace(
    URI folder, byte[] status, List<Queue> queues, @Nullable Times times, String problem) {
  /**
   * @param file the path of its first part, from the trace's folder
   */
  record Queue(String file, long sizeBytes) implements Serializable {}

  /** The trace's first and last time are on its own clock. */
  record Times(long epochOffsetNs, long startNs, long endNs, boolean finished) {}

  static StoredTrace unreadable(URI folder, String problem) {
    return new StoredTrace(folder, new byte[0], List.of(), null, problem);
  }
}
