package dev.hiptrace.agent.session;

import dev.hiptrace.agent.Messages;
import dev.hiptrace.agent.Notices;
import dev.hiptrace.agent.options.Options;
import dev.hiptrace.agent.probe.Probe;
import dev.hiptrace.trace.encoding.StatusWord;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One trace, from the making of its folder to the JVM's exit. */
public final class Session {
  private static final Duration OP_WAIT = Duration.ofSeconds(2);

  private final Path folder;
  private final Drain drain;
  private final Schedule schedule;
  private final @Nullable FlightEvents flightEvents;

  public Session(Options options, Instrumentation jvm, Notices notices, Learner learner)
      throws IOException {
    folder = TraceFolder.create(options);

    Chronicle.prepare(jvm);
    drain = new Drain(folder, options.maxBytes, notices);
    schedule = new Schedule(options);
    flightEvents = options.jvmEvents.equals("jfr") ? FlightEvents.start(notices) : null;
    Messages.say(
        (options.annotateOnly() ? "annotating for another tool; notices go to " : "tracing to ")
            + folder);
    AgentThreads.start("drain", drain);
    if (!options.stacks.equals("off")) {
      learner.start(folder);
    }
    // Last, so that tracing stays off if no thread can be started.
    schedule.start();
  }

  /** Returns once the work launched so far is in a queue, or the time for that is up. */
  public void flush() {
    drain.hurry();
    Probe.flush(OP_WAIT);
    drain.awaitPass();
  }

  public void pause() {
    schedule.cancel();
    Probe.setTracing(false);
  }

  /** Also after {@link #stop}, in the same trace. */
  public void resume() {
    schedule.cancel();
    StatusWords.set(StatusWord.ENDED, 0);
    StatusWords.set(StatusWord.LOST_NEVER_REPORTED, 0);
    drain.setStopped(false);
    Probe.setTracing(true);
    Probe.hold(false);
  }

  /** Leaves a finished trace, and a JVM that runs on. */
  public void stop() {
    schedule.cancel();
    drain.setStopped(true);
    Probe.hold(true);
    drain.hurry();
    StatusWords.set(StatusWord.LOST_NEVER_REPORTED, Probe.isOpen() ? Probe.flush(OP_WAIT) : 0);
    drain.awaitPass();
    StatusWords.set(StatusWord.ENDED, 1);
  }

  public void finish() {
    // Without this, a reader could not tell the exit from a pause just before it.
    if (StatusWords.get(StatusWord.WINDOW_BEGIN_NS) != 0) {
      Probe.defineProcess(List.of("tracedToExit", "true"));
    }
    if (flightEvents != null) {
      flightEvents.awaitEnd();
    }
    Probe.closeRanges();
    stop();
    drain.close();
  }

  public String describe() {
    String state = StatusWords.get(StatusWord.WINDOW_BEGIN_NS) != 0 ? "tracing" : "paused";
    if (!Probe.isOpen()) {
      state = "failed";
    } else if (StatusWords.get(StatusWord.ENDED) != 0) {
      state = "stopped";
    }
    return state + "; " + StatusWords.get(StatusWord.RECORDS_QUEUED) + " records in " + folder;
  }
}
