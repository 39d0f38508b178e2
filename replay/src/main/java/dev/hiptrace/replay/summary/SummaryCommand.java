package dev.hiptrace.replay.summary;

import dev.hiptrace.replay.instances.By;
import dev.hiptrace.replay.instances.InstanceAnalysis;
import dev.hiptrace.replay.instances.InstanceText;
import dev.hiptrace.replay.instances.Instances;
import dev.hiptrace.replay.job.Filter;
import dev.hiptrace.replay.job.Job;
import dev.hiptrace.replay.job.TraceFolders;
import dev.hiptrace.replay.terminal.Failure;
import dev.hiptrace.replay.terminal.Streams;
import dev.hiptrace.replay.text.Json;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code hiptrace summary}. */
@Command(
    name = "summary",
    description = "Shows where GPU time went, by Java caller, kernel, copy and call.",
    sortOptions = false,
    abbreviateSynopsis = true,
    footer = {
      "%nExamples:",
      "  hiptrace summary hiptrace-out",
      "  hiptrace summary --from 2s --kernel 'gemm*' hiptrace-out",
      "  hiptrace summary --by request hiptrace-out",
      "  hiptrace summary --format json hiptrace-out | jq '.callers[0]'"
    })
public final class SummaryCommand implements Callable<Integer> {
  private static final int INSTANCE_ROWS = 10;

  @Mixin private Streams streams = new Streams();
  @Mixin private TraceFolders folders = new TraceFolders();

  @Option(
      names = "--by",
      paramLabel = "thread|range|id|KEY",
      converter = By.Converter.class,
      description =
          "Time each thread, run of a range, external id or value of a context, and say why the"
              + " slowest were slow.")
  private @Nullable By by;

  @Option(names = "--format", paramLabel = "FORMAT", description = "text (the default) or json.")
  private Json.Format format = Json.Format.TEXT;

  @Option(
      names = "--top",
      paramLabel = "N",
      description = "Rows in each table (default: what fits one screen).")
  private @Nullable Integer top;

  @Option(names = "--all", description = "Every row, the whole call tree, and names in full.")
  private boolean all;

  @ArgGroup(validate = false, heading = "Filters:%n")
  private Filter filter = new Filter();

  @Override
  public Integer call() throws IOException {
    if (top != null && top < 1) {
      throw new Failure(Failure.BAD_USAGE, "--top must be 1 or more");
    }
    Job job = folders.open(streams, filter);
    if (by == null) {
      printSummary(job);
    } else {
      printInstances(job, by);
    }
    return 0;
  }

  private void printSummary(Job job) throws IOException {
    Summary summary = all ? Summarizer.summarize(job, Long.MAX_VALUE) : Summarizer.summarize(job);
    if (format == Json.Format.JSON) {
      Json.print(summary, streams.out());
    } else {
      streams.out().print(text(summary));
    }
    if (summary.total().calls() + summary.total().ops() == 0
        && summary.devices().stream().allMatch(device -> device.busyNs() == 0)) {
      sayEmpty("the trace has no GPU calls; 'hiptrace doctor DIR' says why", "call or op");
    }
  }

  private void printInstances(Job job, By sort) throws IOException {
    int rows = all ? Integer.MAX_VALUE : top == null ? INSTANCE_ROWS : top;
    Instances instances = InstanceAnalysis.of(job, sort, rows);
    if (format == Json.Format.JSON) {
      Json.print(instances, streams.out());
    } else {
      int nameLength = all ? Integer.MAX_VALUE : SummaryText.MAX_NAME_LENGTH;
      InstanceText.print(instances, rows, nameLength, streams.out());
    }
    if (instances.time().count() == 0) {
      sayEmpty("no record of the trace has any " + sort.key(), sort.key());
    }
  }

  private void sayEmpty(String withoutFilter, String what) {
    streams.out().flush();
    streams.say(filter.isEmpty() ? withoutFilter : "no " + what + " passes the filters");
  }

  private String text(Summary summary) {
    if (all) {
      return SummaryText.whole(summary);
    }
    return top == null ? SummaryText.forOneScreen(summary) : SummaryText.withRows(summary, top);
  }
}
