package dev.hiptrace.replay;

import dev.hiptrace.replay.terminal.Failure;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** Adds the device tools to the command. They need FFM, so an older Java must not load them. */
final class DeviceTools {
  private static final int FIRST_WITH_FFM = 22;

  private DeviceTools() {}

  static void addTo(CommandLine hiptrace) {
    add(
        hiptrace,
        "topology",
        "TopologyCommand",
        "Lists the CPU and the GPUs, and the links between them.");
    add(
        hiptrace,
        "bandwidth",
        "BandwidthCommand",
        "Times copies between the CPU (device 0) and the GPUs (1 and up).");
    add(
        hiptrace,
        "latency",
        "LatencyCommand",
        "Times an empty kernel on the first GPU, by the CPU clock and by events.");
  }

  private static void add(CommandLine hiptrace, String name, String className, String description) {
    boolean runs = Runtime.version().feature() >= FIRST_WITH_FFM;
    hiptrace.addSubcommand(name, runs ? load(className) : standIn(name, description));
  }

  private static CommandLine load(String className) {
    try {
      return new CommandLine(Class.forName("dev.hiptrace.tools." + className));
    } catch (ClassNotFoundException e) {
      throw new Failure(
          Failure.OTHER, e.getMessage() + " is missing; unpack the whole archive again");
    }
  }

  /** Takes any arguments, and says why it cannot use them. */
  private static CommandLine standIn(String name, String description) {
    Callable<Integer> refusal =
        () -> {
          throw new Failure(
              Failure.OTHER,
              "%s needs Java %d or later, and this is %d; set JAVA_HOME to one"
                  .formatted(name, FIRST_WITH_FFM, Runtime.version().feature()));
        };
    CommandSpec spec = CommandSpec.wrapWithoutInspection(refusal);
    spec.usageMessage().description(description, "It needs Java " + FIRST_WITH_FFM + " or later.");
    return new CommandLine(spec).setUnmatchedArgumentsAllowed(true);
  }
}
