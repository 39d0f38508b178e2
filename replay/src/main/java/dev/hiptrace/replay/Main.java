package dev.hiptrace.replay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.hiptrace.replay.diff.DiffCommand;
import dev.hiptrace.replay.doctor.DoctorCommand;
import dev.hiptrace.replay.export.ExportCommand;
import dev.hiptrace.replay.findings.FindingsCommand;
import dev.hiptrace.replay.launch.AttachCommand;
import dev.hiptrace.replay.launch.RunCommand;
import dev.hiptrace.replay.live.MetricsCommand;
import dev.hiptrace.replay.live.TopCommand;
import dev.hiptrace.replay.memory.MemoryCommand;
import dev.hiptrace.replay.print.ReplayCommand;
import dev.hiptrace.replay.report.ReportCommand;
import dev.hiptrace.replay.summary.SummaryCommand;
import dev.hiptrace.replay.terminal.Failure;
import dev.hiptrace.replay.text.Text;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.Locale;
import picocli.AutoComplete.GenerateCompletion;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.HelpCommand;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The {@code hiptrace} command. */
@Command(
    name = "hiptrace",
    description = "Shows which Java code made the GPU do what, and what it cost.",
    scope = ScopeType.INHERIT,
    mixinStandardHelpOptions = true,
    versionProvider = Main.Version.class,
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {
      RunCommand.class,
      AttachCommand.class,
      SummaryCommand.class,
      FindingsCommand.class,
      MemoryCommand.class,
      ReportCommand.class,
      TopCommand.class,
      MetricsCommand.class,
      ReplayCommand.class,
      ExportCommand.class,
      DiffCommand.class,
      DoctorCommand.class
    })
public final class Main {
  private static final String[] EXAMPLES = {
    "%nExamples:",
    "  java -javaagent:hiptrace-agent.jar -jar app.jar",
    "  hiptrace summary hiptrace-out",
    "  hiptrace findings hiptrace-out",
    "  hiptrace report hiptrace-out",
    "%nExit codes: 0 done, 1 a check failed, 2 bad usage, 3 bad trace, 4 other failure."
  };

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      String version = Main.class.getPackage().getImplementationVersion();
      return new String[] {"hiptrace " + requireNonNullElse(version, "(not packaged)")};
    }
  }

  private Main() {}

  public static void main(String[] args) {
    Locale.setDefault(Locale.ROOT);
    Writer err = new OutputStreamWriter(new FileOutputStream(FileDescriptor.err), UTF_8);
    System.exit(run(new OutputStreamWriter(new StandardOutput(), UTF_8), err, args));
  }

  /** Runs a command and returns its exit code. */
  public static int run(Writer data, Writer messages, String... args) {
    PrintWriter out = new PrintWriter(data);
    PrintWriter err = new PrintWriter(messages, true);
    try {
      int exitCode = commandLine(out, err).execute(args);
      out.flush();
      return exitCode;
    } catch (Failure | Error e) {
      return fail(e, err);
    }
  }

  private static CommandLine commandLine(PrintWriter out, PrintWriter err) {
    CommandLine commandLine = new CommandLine(new Main());
    DeviceTools.addTo(commandLine);
    commandLine
        .addSubcommand(new GenerateCompletion())
        .addSubcommand(new HelpCommand())
        .setOut(out)
        .setErr(err)
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setParameterExceptionHandler((e, arguments) -> badUsage(e, err))
        .setExecutionExceptionHandler((e, command, parsed) -> fail(e, err));
    commandLine.getCommandSpec().usageMessage().footer(EXAMPLES);
    return commandLine;
  }

  private static int badUsage(ParameterException e, PrintWriter err) {
    CommandLine command = e.getCommandLine();
    err.println("hiptrace: " + Text.printable(String.valueOf(e.getMessage())));
    if (command.getParent() == null && !(e instanceof UnmatchedArgumentException)) {
      command.usage(err);
    } else {
      UnmatchedArgumentException.printSuggestions(e, err);
      err.println("See '" + command.getCommandSpec().qualifiedName() + " --help'.");
    }
    return Failure.BAD_USAGE;
  }

  private static int fail(Throwable e, PrintWriter err) {
    Failure failure = Failure.of(e);
    if (failure.exitCode() != 0) {
      err.println("hiptrace: " + Text.printable(String.valueOf(failure.getMessage())));
    }
    return failure.exitCode();
  }
}
