package dev.hiptrace.replay.export;

import static java.util.Objects.requireNonNullElse;

import dev.hiptrace.replay.job.Filter;
import dev.hiptrace.replay.job.Job;
import dev.hiptrace.replay.job.TraceFolders;
import dev.hiptrace.replay.terminal.Failure;
import dev.hiptrace.replay.terminal.OutputFile;
import dev.hiptrace.replay.terminal.Streams;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code hiptrace export}. */
@Command(
    name = "export",
    description = "Converts traces for other tools.",
    footer = {
      "%nExamples:",
      "  hiptrace export --format perfetto --output run.pftrace hiptrace-out",
      "  hiptrace export --format csv --output csv-folder hiptrace-out",
      "  hiptrace export --format sqlite --output run.sqlite hiptrace-out",
      "  hiptrace export --format chronicle --follow --output queue hiptrace-out"
    })
public final class ExportCommand implements Callable<Integer> {
  enum Format {
    PERFETTO,
    CSV,
    SQLITE,
    COLLAPSED,
    CHRONICLE
  }

  @Mixin private Streams streams = new Streams();
  @Mixin private TraceFolders folders = new TraceFolders();
  @Mixin private Filter filter = new Filter();

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      required = true,
      description = "perfetto, csv, sqlite, collapsed or chronicle.")
  private Format format = Format.PERFETTO;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "PATH",
      description =
          "The file to write; for csv and chronicle, the folder (default: hiptrace.pftrace, and so on).")
  private @Nullable Path output;

  @Option(
      names = "--full-names",
      description = "For collapsed: kernels' names in full, as the other formats have them.")
  private boolean fullNames;

  @Option(
      names = "--idle",
      description = "For collapsed: the GPUs' idle time, under the stacks that it went to.")
  private boolean idle;

  @Option(
      names = {"-f", "--follow"},
      description = "For chronicle: go on adding new records until the JVMs have ended.")
  private boolean follow;

  @Override
  public Integer call() throws Exception {
    if (idle && format != Format.COLLAPSED) {
      throw new Failure(Failure.BAD_USAGE, "--idle goes only with --format collapsed");
    }
    if (follow && format != Format.CHRONICLE) {
      throw new Failure(Failure.BAD_USAGE, "--follow needs --format chronicle");
    }
    // Chronicle and SQLite log through SLF4J, which would warn that it has nowhere to write.
    System.setProperty("slf4j.provider", "org.slf4j.helpers.NOP_FallbackServiceProvider");
    System.setProperty("slf4j.internal.verbosity", "WARN");
    Job job = folders.open(streams, filter);
    Path written =
        switch (format) {
          case PERFETTO -> write("hiptrace.pftrace", file -> PerfettoExport.write(job, file));
          case SQLITE -> write("hiptrace.sqlite", file -> SqliteExport.write(job, file));
          case COLLAPSED ->
              idle
                  ? write("hiptrace-idle.collapsed", file -> CollapsedExport.writeIdle(job, file))
                  : write(
                      "hiptrace.collapsed", file -> CollapsedExport.write(job, file, fullNames));
          case CSV -> CsvExport.write(job, requireNonNullElse(output, Path.of("hiptrace-csv")));
          case CHRONICLE ->
              ChronicleExport.write(
                  job, requireNonNullElse(output, Path.of("hiptrace-chronicle")), follow);
        };
    job.caveats().forEach(streams::say);
    if (format == Format.COLLAPSED && !idle && !fullNames && job.kernelLabels().shortensAny()) {
      streams.say("kernels' names are shortened; --full-names gives them in full");
    }
    streams.say("wrote " + written);
    return 0;
  }

  private Path write(String defaultName, OutputFile.Content content) throws Exception {
    Path file = requireNonNullElse(output, Path.of(defaultName));
    OutputFile.write(file, content);
    return file;
  }
}
