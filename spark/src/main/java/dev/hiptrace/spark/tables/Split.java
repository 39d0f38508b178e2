package dev.hiptrace.spark.tables;

import java.net.URI;
import java.util.List;
import org.apache.spark.sql.connector.read.InputPartition;

/** What one task reads. */
sealed interface Split extends InputPartition {
  /**
   * Some of a process's queues.
   *
   * @param shiftNs what brings the trace's times to the job's clock
   * @param following the next few queues, which repeat records of these
   * @param hasEnd whether to read what is in no queue as well
   */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  record Queues(
      int process,
      URI folder,
      byte[] status,
      long shiftNs,
      List<StoredTrace.Queue> queues,
      List<StoredTrace.Queue> following,
      boolean hasEnd)
      implements Split {}

  /** A trace that has no rows but those that say so. */
  record Unreadable(int process, String problem) implements Split {}
}
