package dev.hiptrace.replay.doctor;

import dev.hiptrace.replay.job.CallerOptions;
import dev.hiptrace.replay.terminal.Streams;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code hiptrace doctor}. */
@Command(
    name = "doctor",
    description = "Checks this machine, or says why a trace is empty.",
    footer = {"%nExamples:", "  hiptrace doctor", "  hiptrace doctor hiptrace-out"})
public final class DoctorCommand implements Callable<Integer> {
  @Mixin private Streams streams = new Streams();

  @Parameters(paramLabel = "DIR", description = "Trace folders to check in place of this machine.")
  private List<Path> folders = new ArrayList<>();

  @Mixin private CallerOptions callers = new CallerOptions();

  @Override
  public Integer call() throws IOException {
    Checklist list = new Checklist(streams.out());
    if (folders.isEmpty()) {
      new MachineChecks(list).run();
    }
    for (Path folder : folders) {
      FileSystemCheck.run(folder, list);
      new TraceChecks(list).run(folder, callers, streams);
    }
    return 0;
  }
}
