package dev.hiptrace.replay.export;

import static java.util.Objects.requireNonNullElse;

import dev.hiptrace.replay.job.Job;
import dev.hiptrace.replay.job.TraceFolders;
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
      "  hiptrace export --format sqlite --output run.sqlite hiptrace-out"
    })
public final class ExportCommand implements Callable<Integer> {
  enum Format {
    PERFETTO,
    CSV,
    SQLITE,
    COLLAPSED
  }

  @Mixin private Streams streams = new Streams();
  @Mixin private TraceFolders folders = new TraceFolders();

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      required = true,
      description = "perfetto, csv, sqlite or collapsed.")
  private Format format = Format.PERFETTO;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "PATH",
      description =
          "The file to write; for csv, the folder (default: hiptrace.pftrace, and so on).")
  private @Nullable Path output;

  @Option(
      names = "--full-names",
      description = "For collapsed: kernels' names in full, as the other formats have them.")
  private boolean fullNames;

  @Override
  public Integer call() throws Exception {
    Job job = folders.open(streams);
    Path written =
        switch (format) {
          case PERFETTO -> write("hiptrace.pftrace", file -> PerfettoExport.write(job, file));
          case SQLITE -> write("hiptrace.sqlite", file -> SqliteExport.write(job, file));
          case COLLAPSED ->
              write("hiptrace.collapsed", file -> CollapsedExport.write(job, file, fullNames));
          case CSV -> CsvExport.write(job, requireNonNullElse(output, Path.of("hiptrace-csv")));
        };
    job.caveats().forEach(streams::say);
    if (format == Format.COLLAPSED && !fullNames && job.kernelLabels().shortensAny()) {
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
