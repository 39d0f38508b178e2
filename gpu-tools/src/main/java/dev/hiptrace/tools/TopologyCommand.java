package dev.hiptrace.tools;

import dev.hiptrace.gpu.Gpu;
import picocli.CommandLine.Command;

/** {@code hiptrace topology}. */
@Command(name = "topology", description = "Lists the CPU and the GPUs, and the links between them.")
public final class TopologyCommand extends DeviceTool {
  public TopologyCommand() {}

  @Override
  Report run() {
    return Topology.of(Gpu.open());
  }
}
