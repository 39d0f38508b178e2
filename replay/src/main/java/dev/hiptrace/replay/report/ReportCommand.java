package dev.hiptrace.replay.report;

import dev.hiptrace.replay.job.Filter;
import dev.hiptrace.replay.job.Job;
import dev.hiptrace.replay.job.TraceFolders;
import dev.hiptrace.replay.terminal.OutputFile;
import dev.hiptrace.replay.terminal.Streams;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code hiptrace report}. */
@Command(
    name = "report",
    description = "Writes one HTML file: findings, flame graph, timeline, memory and tables.",
    sortOptions = false,
    abbreviateSynopsis = true,
    footer = {
      "%nExamples:",
      "  hiptrace report hiptrace-out",
      "  hiptrace report --from 10s --to 10.2s --output detail.html hiptrace-out"
    })
public final class ReportCommand implements Callable<Integer> {
  @Mixin private Streams streams = new Streams();
  @Mixin private TraceFolders folders = new TraceFolders();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "Default: ${DEFAULT-VALUE}.")
  private Path output = Path.of("hiptrace-report.html");

  @ArgGroup(validate = false, heading = "Filters:%n")
  private Filter filter = new Filter();

  @Override
  public Integer call() throws Exception {
    Job job = folders.open(streams, filter);
    OutputFile.write(output, file -> Files.write(file, PageFile.of(Page.of(job))));
    job.caveats().forEach(streams::say);
    streams.say("wrote " + output.toAbsolutePath().normalize());
    return 0;
  }
}
