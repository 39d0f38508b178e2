package dev.hiptrace.agent.session;

import dev.hiptrace.agent.drain.Chronicle;
import dev.hiptrace.agent.drain.Drain;
import dev.hiptrace.agent.drain.Queues;
import dev.hiptrace.agent.jdk.Clock;
import dev.hiptrace.agent.jdk.Jdk;
import dev.hiptrace.agent.jdk.WorkingFolder;
import dev.hiptrace.agent.learning.Learner;
import dev.hiptrace.agent.messages.Messages;
import dev.hiptrace.agent.messages.Notices;
import dev.hiptrace.agent.options.Options;
import dev.hiptrace.agent.probe.AgentThreads;
import dev.hiptrace.agent.probe.Probe;
import dev.hiptrace.agent.probe.ProbeLibrary;
import dev.hiptrace.instrumentation.Transformer;
import dev.hiptrace.trace.encoding.StatusWord;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One trace, from the making of its folder to the JVM's exit. */
public final class Session {
  private static final Duration OP_WAIT = Duration.ofSeconds(2);

  private final Probe probe;
  private final Path folder;
  private final Drain drain;
  private final Schedule schedule;
  private final @Nullable PauseSource pauses;

  public Session(
      Options options, Jdk jdk, Instrumentation jvm, Transformer transformer, Notices notices)
      throws IOException, ReflectiveOperationException {
    probe = ProbeLibrary.connect();
    folder = TraceFolder.create(probe, options);

    Chronicle.prepare(jdk, jvm, probe.pid());
    Queues queues = new Queues(folder, options.maxBytes, jdk.newCrc32c());
    drain = new Drain(probe, Clock.SYSTEM, folder, queues, notices);
    AgentThreads threads = new AgentThreads(jdk, probe);
    pauses = options.jvmEvents.equals("jfr") ? PauseSource.find(notices) : null;
    boolean lacksJfr = pauses == null && options.jvmEvents.equals("jfr");
    probe.defineProcess(Arrays.asList("jvmEvents", lacksJfr ? "gc" : options.jvmEvents));
    schedule = new Schedule(probe, Clock.SYSTEM, options);
    if (pauses != null) {
      pauses.start(probe, threads, notices);
    }
    Messages.say(
        (options.annotateOnly() ? "annotating for another tool; notices go to " : "tracing to ")
            + WorkingFolder.describe(folder));
    threads.start("drain", drain);
    if (!options.stacks.equals("off")) {
      threads.start("learner", new Learner(probe, folder, jvm, transformer, notices));
    }
    // Last, so that tracing stays off if no thread can be started.
    schedule.begin();
    if (schedule.needsThread()) {
      threads.start("schedule", schedule);
    }
  }

  /** Returns once the work launched so far is in a queue, or the time for that is up. */
  public void flush() {
    drain.hurry();
    probe.flush(OP_WAIT);
    drain.awaitPass();
  }

  public void pause() {
    schedule.cancel();
    probe.setTracing(false);
  }

  /** Also after {@link #stop}, in the same trace. */
  public void resume() {
    schedule.cancel();
    probe.setStatus(StatusWord.ENDED, 0);
    probe.setStatus(StatusWord.LOST_NEVER_REPORTED, 0);
    drain.setStopped(false);
    probe.setTracing(true);
    probe.hold(false);
  }

  /** Leaves a finished trace, and a JVM that runs on. */
  public void stop() {
    schedule.cancel();
    drain.setStopped(true);
    probe.hold(true);
    drain.hurry();
    probe.setStatus(StatusWord.LOST_NEVER_REPORTED, probe.isOpen() ? probe.flush(OP_WAIT) : 0);
    drain.awaitPass();
    probe.setStatus(StatusWord.ENDED, 1);
  }

  /** Like {@link #stop}, for a JVM that is about to exit and needs its finished trace first. */
  public void stopAheadOfExit() {
    noteExit();
    probe.closeRanges();
    stop();
  }

  public void finish() {
    noteExit();
    if (pauses != null) {
      pauses.awaitEnd();
    }
    probe.closeRanges();
    stop();
    drain.close();
  }

  /** Without this, a reader could not tell the exit from a pause just before it. */
  private void noteExit() {
    if (probe.status(StatusWord.WINDOW_BEGIN_NS) != 0) {
      probe.defineProcess(Arrays.asList("tracedToExit", "true"));
    }
  }

  /** A reader then knows that the gap before the trace was meant. */
  public void noteAttached() {
    probe.defineProcess(Arrays.asList("attached", "true"));
  }

  public Path folder() {
    return folder;
  }

  public String describe() {
    String state = probe.status(StatusWord.WINDOW_BEGIN_NS) != 0 ? "tracing" : "paused";
    if (!probe.isOpen()) {
      state = "failed";
    } else if (probe.status(StatusWord.ENDED) != 0) {
      state = "stopped";
    }
    return state
        + "; "
        + probe.status(StatusWord.RECORDS_QUEUED)
        + " records in "
        + WorkingFolder.describe(folder);
  }
}
