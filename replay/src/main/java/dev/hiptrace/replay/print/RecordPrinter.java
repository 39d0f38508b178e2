package dev.hiptrace.replay.print;

import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.trace.TraceRecord;
import java.io.Flushable;
import java.io.IOException;

/** One of the formats of {@code hiptrace replay}. One thread at a time may use it. */
public interface RecordPrinter extends Flushable {
  void begin(Jvm jvm) throws IOException;

  void print(Jvm jvm, TraceRecord record) throws IOException;

  /** Prints what was held back for the sake of order. */
  default void catchUp() throws IOException {}
}
