package dev.hiptrace.tools;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.hiptrace.gpu.SimulatedJvm;
import dev.hiptrace.gpu.SimulatedJvm.Outcome;
import java.io.PrintWriter;
import java.io.StringWriter;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The three tools under one command, as the hiptrace command lists them. */
@Command(subcommands = {TopologyCommand.class, BandwidthCommand.class, LatencyCommand.class})
public final class Tools {
  private Tools() {}

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new Tools()).execute(arguments));
  }

  static Outcome run(SimulatedJvm jvm, String line) throws Exception {
    return jvm.run(Tools.class, line.split(" "));
  }

  static JsonNode json(SimulatedJvm jvm, String line) throws Exception {
    return new ObjectMapper().readTree(run(jvm, line + " --format json").succeeded());
  }

  /** The text output, with each run of spaces as one and none at the start of a line. */
  static String text(SimulatedJvm jvm, String line) throws Exception {
    return run(jvm, line).succeeded().replaceAll(" +", " ").replaceAll("(?m)^ ", "");
  }

  /** For command lines that are answered before any GPU runtime is opened. */
  static Outcome runHere(String line) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int exitCode =
        new CommandLine(new Tools())
            .setOut(new PrintWriter(out))
            .setErr(new PrintWriter(err))
            .execute(line.split(" "));
    return new Outcome(exitCode, out.toString(), err.toString());
  }
}
