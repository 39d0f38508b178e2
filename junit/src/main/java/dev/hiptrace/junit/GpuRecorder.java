package dev.hiptrace.junit;

import dev.hiptrace.Hiptrace;
import dev.hiptrace.trace.ThreadRecord;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import org.junit.jupiter.api.function.Executable;

/** Captures what code makes the GPU do. {@link HiptraceExtension} passes one to a test. */
public final class GpuRecorder {
  private static final Duration GPU_WAIT = Duration.ofSeconds(30);
  private static final Duration RECOUNT_PAUSE = Duration.ofMillis(500);
  private static final AtomicLong CAPTURES = new AtomicLong();

  GpuRecorder() {}

  /**
   * Runs the code, waits for the GPU work that it launched, and returns that work. What other
   * threads do meanwhile is part of it, unless they work for another test that is running. An
   * exception of the code's passes through unchanged.
   *
   * @throws AssertionError if the JVM is not being traced
   */
  public GpuWork capture(Executable code) {
    Predicate<ThreadRecord> ofOthers = Turn.ofOthers();
    long number = CAPTURES.incrementAndGet();
    if (number == 1) {
      // The first one also starts the trace's writer, which may be slow.
      AgentLink.flush();
    }
    String mark = "capture " + number;
    int slowFlushes = AgentLink.slowFlushes();
    Hiptrace.mark(mark);
    Path folder = AgentLink.traceFolder();
    run(code);
    Hiptrace.mark(mark);
    AgentLink.flush();
    boolean flushed = AgentLink.slowFlushes() == slowFlushes;
    Block block = Block.find(folder, mark, ofOthers);
    return new GpuWork(block, countOnceFinished(block, flushed));
  }

  private static Counts countOnceFinished(Block block, boolean flushed) {
    long beginNs = System.nanoTime();
    while (true) {
      Counts counts = block.read(block.ownWork(), job -> new Counts(block, job, flushed));
      if (!counts.awaitsOps() || System.nanoTime() - beginNs > GPU_WAIT.toNanos()) {
        return counts;
      }
      LockSupport.parkNanos(RECOUNT_PAUSE.toNanos());
      AgentLink.flush();
    }
  }

  @SuppressWarnings(
      "unchecked") // As in JUnit's own assertions, a test need not declare what is thrown.
  private static <E extends Throwable> void run(Executable code) throws E {
    try {
      code.execute();
    } catch (Throwable e) {
      throw (E) e;
    }
  }
}
