package dev.hiptrace.agent.session;

import dev.hiptrace.agent.messages.Notices;
import dev.hiptrace.agent.probe.AgentThreads;
import dev.hiptrace.agent.probe.Probe;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import jdk.jfr.Event;
import jdk.jfr.FlightRecorder;
import jdk.jfr.consumer.RecordedClass;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedThread;
import jdk.jfr.consumer.RecordingStream;

/** Safepoints and long monitor waits, from the JDK's flight recorder. */
final class FlightEvents implements PauseSource {
  /** Positions in {@code JvmPause.Cause}, which is not in the agent's jar. */
  private static final int SAFEPOINT = 1;

  private static final int MONITOR = 2;

  private static final Duration LONG_WAIT = Duration.ofMillis(10);
  private static final Duration CLOCK_PERIOD = Duration.ofMillis(20);
  private static final Duration MAX_WAIT = Duration.ofSeconds(15);

  private final CountDownLatch started = new CountDownLatch(1);
  private final CountDownLatch ended = new CountDownLatch(1);

  private long epochOffsetNs;

  /** The recorder guesses the CPU's frequency, so its clock drifts by milliseconds a second. */
  static final class ClockEvent extends Event {
    long traceNs;

    static void emit(Probe probe) {
      ClockEvent event = new ClockEvent();
      // The first reading is slow.
      probe.nowNs();
      event.begin();
      event.traceNs = probe.nowNs();
      event.commit();
    }
  }

  @Override
  public void start(Probe probe, AgentThreads threads, Notices notices) {
    epochOffsetNs = probe.epochOffsetNs();
    threads.start("jfr", () -> stream(probe, notices));
    await(started);
  }

  private void stream(Probe probe, Notices notices) {
    // RecordingStream.startAsync would make a thread that keeps the JVM alive.
    try (RecordingStream stream = new RecordingStream()) {
      stream.enable("jdk.ExecuteVMOperation").withThreshold(Duration.ZERO).withoutStackTrace();
      stream.enable("jdk.JavaMonitorEnter").withThreshold(LONG_WAIT).withoutStackTrace();
      FlightRecorder.addPeriodicEvent(ClockEvent.class, () -> ClockEvent.emit(probe));
      stream.enable(ClockEvent.class).withPeriod(CLOCK_PERIOD).withoutStackTrace();
      stream.onEvent(ClockEvent.class.getName(), this::onClock);
      stream.onEvent("jdk.ExecuteVMOperation", event -> onOperation(probe, event));
      stream.onEvent("jdk.JavaMonitorEnter", event -> onMonitor(probe, event));

      stream.start();
    } catch (RuntimeException | LinkageError e) {
      notices.add(
          "the flight recorder failed, so safepoints and monitor waits may be missing: " + e);
    } finally {
      started.countDown();
      ended.countDown();
    }
  }

  private void onClock(RecordedEvent event) {
    epochOffsetNs = epochNs(event.getStartTime()) - event.getLong("traceNs");
    // Only now has the stream opened the recorder's file, which the recorder deletes at exit.
    started.countDown();
  }

  private void onOperation(Probe probe, RecordedEvent event) {
    if (event.getBoolean("safepoint")) {
      write(probe, SAFEPOINT, event, 0, event.getString("operation"));
    }
  }

  private void onMonitor(Probe probe, RecordedEvent event) {
    RecordedClass monitor = event.getClass("monitorClass");
    RecordedThread thread = event.getThread();
    long threadId = thread == null ? 0 : thread.getJavaThreadId();
    write(probe, MONITOR, event, threadId, monitor == null ? "" : monitor.getName());
  }

  private void write(Probe probe, int cause, RecordedEvent event, long threadId, String detail) {
    // Events come in the order of their ends, so that is when the offset held.
    long endNs = epochNs(event.getEndTime()) - epochOffsetNs;
    long durationNs = event.getDuration().toNanos();
    probe.jvmPause(cause, endNs - durationNs, durationNs, threadId, detail);
  }

  private static long epochNs(Instant instant) {
    return Instant.EPOCH.until(instant, ChronoUnit.NANOS);
  }

  @Override
  public void awaitEnd() {
    await(ended);
  }

  private static void await(CountDownLatch latch) {
    try {
      boolean unused = latch.await(MAX_WAIT.toNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
