package dev.hiptrace.replay.job;

import dev.hiptrace.replay.text.Units;
import dev.hiptrace.trace.Trace;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;

/** Reads the properties that the agent recorded of a process and its devices. */
public final class ProcessFacts {
  private ProcessFacts() {}

  /** {@code Process 42 on gpu-7: finished after 1.20 s, Java 25.0.3, HIP 6.3.3}. */
  public static String headline(Jvm jvm) {
    Trace trace = jvm.trace();
    String state =
        switch (trace.state()) {
          case FINISHED -> "finished after ";
          case RUNNING -> "running for ";
          case DIED -> "died after ";
        };
    StringJoiner facts = new StringJoiner(", ");
    facts.add(state + Units.time(Math.max(0, trace.endNs() - trace.startNs())));
    if (trace.process().containsKey("javaVersion")) {
      facts.add("Java " + trace.process().get("javaVersion"));
    }
    for (Map<String, String> runtime : trace.runtimes()) {
      facts.add(
          (runtime.getOrDefault("name", "?") + " " + runtime.getOrDefault("version", "")).strip());
    }
    return "Process "
        + jvm.label().replace("@" + jvm.host(), "")
        + " on "
        + jvm.host()
        + ": "
        + facts;
  }

  /** The size of a device's memory. */
  public static Optional<Long> memoryBytes(Jvm jvm, int ordinal) {
    return deviceProperty(jvm, ordinal, "memoryBytes")
        .filter(text -> text.matches("[1-9]\\d{0,17}"))
        .map(Long::valueOf);
  }

  /** A device's {@code name}, {@code architecture} or {@code memoryBytes}. */
  public static Optional<String> deviceProperty(Jvm jvm, int ordinal, String key) {
    return jvm.trace().devices().stream()
        .filter(device -> Integer.toString(ordinal).equals(device.get("ordinal")))
        .findFirst()
        .map(device -> device.get(key));
  }
}
