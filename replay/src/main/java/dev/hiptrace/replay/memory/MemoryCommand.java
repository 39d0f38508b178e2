package dev.hiptrace.replay.memory;

import dev.hiptrace.replay.job.Filter;
import dev.hiptrace.replay.job.Job;
import dev.hiptrace.replay.job.TraceFolders;
import dev.hiptrace.replay.terminal.Failure;
import dev.hiptrace.replay.terminal.Streams;
import dev.hiptrace.replay.text.Json;
import dev.hiptrace.replay.text.Text;
import dev.hiptrace.replay.text.Units;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code hiptrace memory}. */
@Command(
    name = "memory",
    description = "Lists the buffers, streams and events that each Java line holds.",
    sortOptions = false,
    abbreviateSynopsis = true,
    footer = {
      "%nExamples:",
      "  hiptrace memory hiptrace-out",
      "  hiptrace memory --at end hiptrace-out",
      "  hiptrace memory --at 90s --format json hiptrace-out | jq '.processes[].holders'"
    })
public final class MemoryCommand implements Callable<Integer> {
  private static final int MAX_ROWS = 24;
  private static final int MAX_PROCESSES = 3;
  private static final int MAX_NAME_LENGTH = 72;

  record Answer(boolean simulated, String at, List<String> caveats, List<Inventory> processes) {}

  @Mixin private Streams streams = new Streams();
  @Mixin private TraceFolders folders = new TraceFolders();

  @Option(
      names = "--at",
      paramLabel = "MOMENT",
      converter = Moment.Converter.class,
      description = "peak (the default), end, failure (out of memory), or a time such as 1.5s.")
  private Moment moment = Moment.PEAK;

  @Option(names = "--format", paramLabel = "FORMAT", description = "text (the default) or json.")
  private Json.Format format = Json.Format.TEXT;

  @Option(names = "--all", description = "Every process and row, and names in full.")
  private boolean all;

  @ArgGroup(validate = false, heading = "Filters:%n")
  private Filter filter = new Filter();

  @Override
  public Integer call() throws IOException {
    Job job = folders.open(streams, filter);
    if (moment.kind() == Moment.Kind.TIME) {
      check(moment.sinceStartNs(), job);
    }
    List<Inventory> processes =
        job.jvms().stream()
            .map(jvm -> Stocktaking.of(jvm, moment))
            .sorted(
                Comparator.comparing((Inventory one) -> one.timeNs() != null)
                    .thenComparingLong(Inventory::deviceBytes)
                    .reversed())
            .toList();
    List<String> caveats = new ArrayList<>(job.caveats());
    if (filter.namesKernels()) {
      caveats.add("No allocation belongs to a kernel, so none passes --kernel; try --range.");
    }
    if (format == Json.Format.JSON) {
      Json.print(
          new Answer(job.simulated(), Text.words(moment.kind()), caveats, processes),
          streams.out());
    } else {
      print(caveats, processes, streams.out());
    }
    return 0;
  }

  private void check(long timeNs, Job job) {
    if (timeNs < filter.fromNs() || timeNs > filter.toNs()) {
      throw new Failure(Failure.BAD_USAGE, "--at must lie between --from and --to");
    }
    if (timeNs > job.durationNs()) {
      throw new Failure(
          Failure.BAD_USAGE,
          "--at lies past the trace's end, at %s; use --at end"
              .formatted(Units.time(job.durationNs())));
    }
  }

  /** Takes the processes that hold most first. */
  private void print(List<String> caveats, List<Inventory> processes, PrintWriter out) {
    caveats.forEach(caveat -> out.println(Text.printable(caveat)));
    int shown = all ? processes.size() : Math.min(MAX_PROCESSES, processes.size());
    int rows = all ? Integer.MAX_VALUE : MAX_ROWS / shown;
    for (int i = 0; i < shown; i++) {
      if (i > 0 || !caveats.isEmpty()) {
        out.println();
      }
      new InventoryText(processes.get(i), rows, all ? Integer.MAX_VALUE : MAX_NAME_LENGTH)
          .print(out);
    }
    if (shown < processes.size()) {
      out.println();
      out.println(
          "... and %s more, with up to %s each; --process picks one, and --all lists them."
              .formatted(
                  Units.count(processes.size() - shown),
                  Units.bytes(processes.get(shown).deviceBytes())));
    }
  }
}
