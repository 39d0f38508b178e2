package dev.hiptrace.agent.probe;

import dev.hiptrace.agent.options.Options;
import dev.hiptrace.trace.encoding.ChunkWord;
import dev.hiptrace.trace.encoding.StatusWord;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** What the probe does for the trace as a whole. Any thread may call. */
public interface Probe {
  /** Creates the trace's files. Tracing stays off until {@link #setTracing}. */
  void open(Path folder, Options options) throws IOException;

  /** False once tracing has failed. */
  boolean isOpen();

  /** Ends tracing for good, and says why, once. */
  void fail(String reason);

  void notice(String text);

  void defineProcess(List<String> keysAndValues);

  long pid();

  /** The time on the trace's clock. */
  long nowNs();

  /** What to add to a time in the trace to get nanoseconds since 1970. */
  long epochOffsetNs();

  long status(StatusWord word);

  void setStatus(StatusWord word, long value);

  /** The mapped {@code rings} file. Only the first {@link #chunksUsed} may be read. */
  ByteBuffer chunks();

  int chunksUsed();

  /** Reads a word of a chunk's header, and nothing after it sooner. */
  long chunkWord(int chunk, ChunkWord word);

  /** Gives back a sealed chunk whose records are all in a queue. */
  void release(int chunk);

  /**
   * Looks for new libraries, and lets the back ends do what a callback cannot. One thread at a
   * time.
   */
  void tick();

  void setTracing(boolean on);

  /** While held, tracing is off whatever the application's triggers say. */
  void hold(boolean held);

  /** Waits for the ops of the work launched so far. Returns how many have not come. */
  long flush(Duration timeout);

  /** Ends every range that is still open, on any thread. */
  void closeRanges();

  /**
   * Whether AMD's kernel compiler is at work. It takes SIGSEGV over meanwhile, and fails if one
   * comes, as one does when the JVM stops a running thread or checks for null. So this is no time
   * for the agent to run much Java code or to ask for a safepoint.
   */
  boolean isCompiling();

  /** The ids of the paths that have led to a GPU, in order; zero past the last. */
  int gpuPath(int index);

  /** Grows while stack walks cannot keep up. */
  long strain();

  /** Brackets a retransformation. */
  void setClassesChanging(boolean changing);

  /** The cause is the position of a {@code JvmPause.Cause}. */
  void jvmPause(int cause, long beginNs, long durationNs, long threadId, String detail);
}
