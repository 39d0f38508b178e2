package dev.hiptrace.agent.session;

import dev.hiptrace.agent.jdk.Jdk;
import dev.hiptrace.agent.messages.Notices;
import dev.hiptrace.agent.probe.AgentThreads;
import dev.hiptrace.agent.probe.Probe;
import org.jspecify.annotations.Nullable;

/** Writes the JVM's pauses that only its flight recorder knows. It needs JDK 17. */
interface PauseSource {
  /** Returns null, and says why, if this JVM cannot tell them. */
  static @Nullable PauseSource find(Notices notices) throws ReflectiveOperationException {
    String lack = null;
    if (Jdk.release() < 17) {
      lack = "JDK 17 or later";
    } else if (ClassLoader.getSystemResource("jdk/jfr/Event.class") == null) {
      lack = "the module jdk.jfr, which this JVM lacks";
    }
    if (lack != null) {
      notices.warn("jvmEvents=jfr needs " + lack + "; only GC pauses are traced.");
      return null;
    }
    return Jdk.create("dev.hiptrace.agent.session.FlightEvents", PauseSource.class);
  }

  /** Returns once pauses are being recorded. */
  void start(Probe probe, AgentThreads threads, Notices notices);

  /** The recorder's own shutdown hook has stopped it; the stream then delivers what it has. */
  void awaitEnd();
}
