package dev.hiptrace.tools;

import java.io.PrintWriter;
import java.util.List;

/** The timed launches of an empty kernel. */
record Latency(
    String runtime,
    boolean simulated,
    Device device,
    int grid,
    int block,
    List<Launch> iterations,
    Statistics cpu,
    Statistics events)
    implements Report {

  record Launch(double cpuMicros, double eventMicros) {}

  @Override
  public void print(PrintWriter out) {
    Report.printHeading(out, runtime, simulated);
    Table table = new Table("iteration", "CPU us", "events us");
    for (int i = 0; i < iterations.size(); i++) {
      table.add(i + 1, iterations.get(i).cpuMicros(), iterations.get(i).eventMicros());
    }
    table.add("average", cpu.averageMicros(), events.averageMicros());
    table.add("minimum", cpu.minimumMicros(), events.minimumMicros());
    table.add("maximum", cpu.maximumMicros(), events.maximumMicros());
    table.add(
        "standard deviation", cpu.standardDeviationMicros(), events.standardDeviationMicros());
    table.print(out, "Empty kernel on " + device.label() + ", grid " + grid + ", block " + block);
  }
}
