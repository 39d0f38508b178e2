package dev.hiptrace.junit;

import static org.junit.jupiter.api.Assertions.fail;

import dev.hiptrace.Hiptrace;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;

/** What a capture needs of the agent in this JVM. */
final class AgentLink {
  /** How long {@link Hiptrace#flush} waits for the GPU before it gives up. */
  private static final Duration ONE_FLUSH = Duration.ofSeconds(2);

  private static final AtomicInteger SLOW_FLUSHES = new AtomicInteger();

  private AgentLink() {}

  /** Call it after any method of {@link Hiptrace}, which makes the agent define its hooks. */
  static Path traceFolder() {
    Object folder;
    try {
      folder = Class.forName("java.lang.HiptraceHooks").getMethod("traceFolder").invoke(null);
    } catch (ReflectiveOperationException e) {
      folder = null;
    }
    return folder != null
        ? Path.of(folder.toString())
        : fail(
            "This JVM is not being traced. Start it with -javaagent:hiptrace-agent.jar, of the same release"
                + " as hiptrace-junit (in Maven, through Surefire's argLine). If it has that flag, its"
                + " stderr says why tracing is off.");
  }

  /**
   * How many flushes may have given up. No later flush waits for what one has given up on,
   * whichever test launched it.
   */
  static int slowFlushes() {
    return SLOW_FLUSHES.get();
  }

  /** One at a time, so that all slow ones are counted once it returns. */
  static synchronized void flush() {
    long beginNs = System.nanoTime();
    Hiptrace.flush();
    if (System.nanoTime() - beginNs >= ONE_FLUSH.toNanos()) {
      SLOW_FLUSHES.incrementAndGet();
    }
  }
}
