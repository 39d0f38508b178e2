package dev.hiptrace.replay.job;

import dev.hiptrace.replay.terminal.Streams;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The folders on a command line. */
public final class TraceFolders {
  @Parameters(
      paramLabel = "DIR",
      defaultValue = "hiptrace-out",
      description = "Trace folders, or any folder above them (default: ${DEFAULT-VALUE}).")
  private List<Path> folders = List.of();

  @Mixin private ReadingOptions options = new ReadingOptions();

  public List<Path> paths() {
    return folders;
  }

  public Job open(Streams streams) {
    return open(streams, new Filter());
  }

  public Job open(Streams streams, Filter filter) {
    return Job.open(folders, options, filter, streams);
  }
}
