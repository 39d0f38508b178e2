package dev.hiptrace.replay.doctor;

import dev.hiptrace.replay.job.Filter;
import dev.hiptrace.replay.job.ReadingOptions;
import dev.hiptrace.replay.terminal.Streams;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code hiptrace doctor}. */
@Command(
    name = "doctor",
    description = "Checks this machine, or says why a trace is empty.",
    abbreviateSynopsis = true,
    footer = {"%nExamples:", "  hiptrace doctor", "  hiptrace doctor hiptrace-out"})
public final class DoctorCommand implements Callable<Integer> {
  @Mixin private Streams streams = new Streams();

  @Parameters(paramLabel = "DIR", description = "Trace folders to check in place of this machine.")
  private List<Path> folders = new ArrayList<>();

  @Mixin private ReadingOptions options = new ReadingOptions();

  @ArgGroup(validate = false, heading = "Filters:%n")
  private Filter filter = new Filter();

  @Override
  public Integer call() throws IOException {
    Checklist list = new Checklist(streams.out());
    if (folders.isEmpty()) {
      new MachineChecks(list).run();
    }
    for (Path folder : folders) {
      FileSystemCheck.run(folder, list);
      new TraceChecks(list).run(folder, options, filter, streams);
    }
    return 0;
  }
}
