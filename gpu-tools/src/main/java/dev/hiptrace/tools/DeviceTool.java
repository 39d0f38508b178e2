package dev.hiptrace.tools;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.hiptrace.gpu.GpuException;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** What the device tools share: their output formats, their errors and their exit codes. */
abstract class DeviceTool implements Callable<Integer> {
  @SuppressWarnings("NullAway.Init") // Set by picocli.
  @Spec
  CommandSpec spec;

  @Option(names = "--format", paramLabel = "FORMAT", description = "text (the default) or json.")
  String format = "text";

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Print this help.")
  boolean help;

  abstract Report run();

  @Override
  public final Integer call() throws JsonProcessingException {
    PrintWriter out = spec.commandLine().getOut();
    try {
      switch (format.strip().toLowerCase(Locale.ROOT)) {
        case "text" -> run().print(out);
        case "json" -> out.println(json(run()));
        default -> throw new UsageException("--format is '" + format + "'; use text or json");
      }
      out.flush();
      return ExitCode.OK;
    } catch (UsageException e) {
      return fail(ExitCode.USAGE, e);
    } catch (GpuException e) {
      return fail(ExitCode.SOFTWARE, e);
    }
  }

  private static String json(Report report) throws JsonProcessingException {
    return new ObjectMapper()
        .setDefaultPropertyInclusion(JsonInclude.Include.NON_NULL)
        .writerWithDefaultPrettyPrinter()
        .writeValueAsString(report);
  }

  private int fail(int exitCode, RuntimeException cause) {
    spec.commandLine().getErr().println(("hiptrace: " + cause.getMessage()).replaceAll("\\R", " "));
    return exitCode;
  }
}
