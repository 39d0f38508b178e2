package dev.hiptrace.agent.session;

import dev.hiptrace.agent.Messages;
import dev.hiptrace.agent.Notices;
import dev.hiptrace.agent.probe.Probe;
import dev.hiptrace.trace.JvmPause;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import jdk.jfr.Event;
import jdk.jfr.FlightRecorder;
import jdk.jfr.consumer.RecordedClass;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedThread;
import jdk.jfr.consumer.RecordingStream;
import org.jspecify.annotations.Nullable;

/** Safepoints and long monitor waits, from the JDK's flight recorder. */
final class FlightEvents implements Runnable {
  private static final Duration LONG_WAIT = Duration.ofMillis(10);
  private static final Duration CLOCK_PERIOD = Duration.ofMillis(20);
  private static final Duration MAX_WAIT = Duration.ofSeconds(15);

  private final Notices notices;

  private final CountDownLatch started = new CountDownLatch(1);
  private final CountDownLatch ended = new CountDownLatch(1);

  private long epochOffsetNs = TraceFolder.epochOffsetNs();

  /** The recorder guesses the CPU's frequency, so its clock drifts by milliseconds a second. */
  static final class ClockEvent extends Event {
    long traceNs;

    static void emit() {
      ClockEvent event = new ClockEvent();
      // The first reading is slow.
      Probe.nowNs();
      event.begin();
      event.traceNs = Probe.nowNs();
      event.commit();
    }
  }

  private FlightEvents(Notices notices) {
    this.notices = notices;
  }

  static @Nullable FlightEvents start(Notices notices) {
    if (ModuleLayer.boot().findModule("jdk.jfr").isEmpty()) {
      String text =
          "jvmEvents=jfr needs the module jdk.jfr, which this JVM lacks; only GC pauses are traced.";
      Messages.say(text);
      notices.add(text);
      return null;
    }
    FlightEvents events = new FlightEvents(notices);
    AgentThreads.start("jfr", events);
    await(events.started);
    return events;
  }

  @Override
  public void run() {
    // RecordingStream.startAsync would make a thread that keeps the JVM alive.
    try (RecordingStream stream = new RecordingStream()) {
      stream.enable("jdk.ExecuteVMOperation").withThreshold(Duration.ZERO).withoutStackTrace();
      stream.enable("jdk.JavaMonitorEnter").withThreshold(LONG_WAIT).withoutStackTrace();
      FlightRecorder.addPeriodicEvent(ClockEvent.class, ClockEvent::emit);
      stream.enable(ClockEvent.class).withPeriod(CLOCK_PERIOD).withoutStackTrace();
      stream.onEvent(ClockEvent.class.getName(), this::onClock);
      stream.onEvent("jdk.ExecuteVMOperation", this::onOperation);
      stream.onEvent("jdk.JavaMonitorEnter", this::onMonitor);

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
    epochOffsetNs = TraceFolder.epochNs(event.getStartTime()) - event.getLong("traceNs");
    // Only now has the stream opened the recorder's file, which the recorder deletes at exit.
    started.countDown();
  }

  private void onOperation(RecordedEvent event) {
    if (event.getBoolean("safepoint")) {
      write(JvmPause.Cause.SAFEPOINT, event, 0, event.getString("operation"));
    }
  }

  private void onMonitor(RecordedEvent event) {
    RecordedClass monitor = event.getClass("monitorClass");
    RecordedThread thread = event.getThread();
    long threadId = thread == null ? 0 : thread.getJavaThreadId();
    write(JvmPause.Cause.MONITOR, event, threadId, monitor == null ? "" : monitor.getName());
  }

  private void write(JvmPause.Cause cause, RecordedEvent event, long threadId, String detail) {
    // Events come in the order of their ends, so that is when the offset held.
    long endNs = TraceFolder.epochNs(event.getEndTime()) - epochOffsetNs;
    long durationNs = event.getDuration().toNanos();
    Probe.jvmPause(cause, endNs - durationNs, durationNs, threadId, detail);
  }

  /** The recorder's own shutdown hook has stopped it; the stream then delivers what it has. */
  void awaitEnd() {
    await(ended);
  }

  private static void await(CountDownLatch latch) {
    try {
      var _ = latch.await(MAX_WAIT.toNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
