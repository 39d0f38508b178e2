package dev.hiptrace.trace;

import dev.hiptrace.trace.encoding.StatusWord;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What one JVM recorded: finished, still running, or cut off by a crash. Reading streams, writes
 * nothing and needs no JVM flag. Use a trace from one thread at a time.
 *
 * <pre>{@code
 * for (Trace trace : Trace.find(Path.of("hiptrace-out"))) {
 *   trace.read(record -> {
 *     if (record instanceof GpuOp op) System.out.println(op.name() + " " + op.path());
 *   });
 * }
 * }</pre>
 */
public final class Trace {
  /** What became of the traced process. */
  public enum State {
    RUNNING,
    FINISHED,
    /** It was killed, crashed or halted. */
    DIED
  }

  private static final long FOLLOW_INTERVAL_MS = 50;

  private final Path folder;
  private final Definitions definitions;
  private final long epochOffsetNs;
  private final QueueSeries.Live live;
  private QueueSeries.@Nullable Frozen frozen;
  private Status status;

  Trace(Path folder) throws IOException {
    this.folder = folder;
    live = new QueueSeries.Live(folder);
    status = Status.read(folder);
    definitions = new Definitions(folder, status.get(StatusWord.VERSION));
    definitions.readNew();
    epochOffsetNs = number("epochOffsetNs");
  }

  /**
   * Opens the trace in a folder, or all traces anywhere below it, in the order of their paths. It
   * follows links, and opens each trace once.
   *
   * @return an empty list if there is none
   * @throws TraceException if the folder does not exist, or a trace cannot be read at all
   */
  public static List<Trace> find(Path folder) throws IOException {
    List<IOException> failures = new ArrayList<>();
    List<Trace> traces = find(folder, failures::add);
    failures.removeIf(TraceSearch.Doubt.class::isInstance);
    if (!failures.isEmpty()) {
      throw failures.get(0);
    }
    return traces;
  }

  /**
   * Like {@link #find(Path)}, but goes on past what cannot be read, and reports each failure. It
   * also reports what may have been a trace: a broken link, or an empty folder with a trace's name.
   */
  public static List<Trace> find(Path folder, Consumer<? super IOException> failures) {
    return TraceSearch.below(folder, failures);
  }

  /**
   * Delivers every record once. A thread's calls and ranges come in the order in which they ended;
   * there is no order between threads, nor between a call and its ops. {@link Notice} and {@link
   * Lost} records come last. Damage ends in a {@link Lost} record, not in an exception.
   */
  public void read(Consumer<? super TraceRecord> listener) throws IOException {
    read(true, listener);
  }

  /**
   * Like {@link #read}, but faster: a {@link TimedRecord} is valid only until the listener returns.
   * What its methods return stays valid.
   */
  public void scan(Consumer<? super TraceRecord> listener) throws IOException {
    read(false, listener);
  }

  private void read(boolean keepable, Consumer<? super TraceRecord> listener) throws IOException {
    try (Reading reading = new Reading(folder, definitions, keepable, listener)) {
      QueueSeries queues = frozen;
      if (queues == null) {
        status = Status.read(folder);
        queues = live;
      }
      reading.readQueues(queues, status);
      reading.finish(status);
    }
  }

  /**
   * Makes every later {@link #read} and {@link #scan} of a running process's trace deliver the
   * records that it has now, whatever the process adds or deletes. Until {@link #thaw}, the files
   * stay open and keep their room on the disk. It does nothing if the process has ended, or the
   * trace is frozen already.
   */
  public void freeze() throws IOException {
    if (frozen == null) {
      status = Status.read(folder);
      frozen = status.state() == State.RUNNING ? new QueueSeries.Frozen(live) : null;
    }
  }

  /** Undoes {@link #freeze}. So does {@link #follow}. */
  public void thaw() throws IOException {
    QueueSeries.Frozen held = frozen;
    frozen = null;
    if (held != null) {
      held.close();
    }
  }

  Definitions definitions() {
    return definitions;
  }

  boolean isFrozen() {
    return frozen != null;
  }

  /** Like {@link #read}, but goes on delivering new records until the process has ended. */
  public void follow(Consumer<? super TraceRecord> listener)
      throws IOException, InterruptedException {
    try (Tail tail = new Tail(this, true, listener)) {
      do {
        Thread.sleep(FOLLOW_INTERVAL_MS);
      } while (tail.poll());
    }
  }

  Status readStatus() throws IOException {
    status = Status.read(folder);
    return status;
  }

  /** Where the trace is. */
  public Path folder() {
    return folder;
  }

  /** The state when the trace was opened or last read. */
  public State state() {
    return status.state();
  }

  /** The process id, or zero if the trace is too damaged to tell. */
  public long pid() {
    return number("pid");
  }

  /** When tracing began. */
  public long startNs() {
    return status.get(StatusWord.START_NS);
  }

  /** When tracing ended, or when the process last gave a sign of life. */
  public long endNs() {
    return status.get(StatusWord.LAST_SEEN_NS);
  }

  /** Converts a time in this trace to nanoseconds since 1970 on the traced host's wall clock. */
  public long toEpochNs(long timeNs) {
    return timeNs + epochOffsetNs;
  }

  /** About how many records there are, for progress bars. */
  public long approximateRecords() {
    return status.get(StatusWord.RECORDS_QUEUED);
  }

  /**
   * Facts about the process: {@code pid}, {@code host}, {@code javaVersion}, {@code javaVendor},
   * {@code agentVersion}, {@code epochOffsetNs}, and the options that narrow a trace: {@code mode},
   * {@code stacks}, {@code domains} and, if it was given, {@code api}. {@code tracedToExit} is
   * there if tracing was on when the JVM exited, and {@code threadsPaused} if single threads were
   * paused or resumed. {@code jvmEvents} says which of the JVM's pauses were recorded, {@code
   * attached} is there if the agent came into a running JVM, and {@code run} is the same for all
   * JVMs of one {@code hiptrace run}.
   */
  public Map<String, String> process() {
    return Collections.unmodifiableMap(definitions.process);
  }

  /**
   * Each GPU runtime's {@code name} (HIP or CUDA), {@code version}, {@code library}, {@code
   * simulated}.
   */
  public List<Map<String, String>> runtimes() {
    return List.copyOf(definitions.runtimes);
  }

  /**
   * Each device's {@code runtime}, {@code ordinal}, {@code name}, {@code architecture} (such as
   * gfx90a or sm_90, where it is known), {@code pciAddress}, {@code memoryBytes} and {@code peers},
   * the ordinals whose memory it can reach, with commas between.
   */
  public List<Map<String, String>> devices() {
    return List.copyOf(definitions.devices);
  }

  /** Whether the GPUs were simulated, so that the trace's times say nothing about a GPU. */
  public boolean simulated() {
    return runtimes().stream().anyMatch(runtime -> "true".equals(runtime.get("simulated")));
  }

  private long number(String key) {
    String text = definitions.process.getOrDefault(key, "");
    return text.matches("-?\\d{1,19}") ? new BigInteger(text).longValue() : 0;
  }
}
