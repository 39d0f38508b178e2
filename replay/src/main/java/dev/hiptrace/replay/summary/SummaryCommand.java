package dev.hiptrace.replay.summary;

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
      "  hiptrace summary --format json hiptrace-out | jq '.callers[0]'"
    })
public final class SummaryCommand implements Callable<Integer> {
  @Mixin private Streams streams = new Streams();
  @Mixin private TraceFolders folders = new TraceFolders();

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
    Job job = folders.open(streams);
    Summary summary =
        all ? Summarizer.summarize(job, filter, Long.MAX_VALUE) : Summarizer.summarize(job, filter);
    if (format == Json.Format.JSON) {
      Json.print(summary, streams.out());
    } else {
      streams.out().print(text(summary));
    }
    if (summary.total().calls() + summary.total().ops() == 0) {
      streams.out().flush();
      streams.say(
          filter.isEmpty()
              ? "the trace has no GPU calls; 'hiptrace doctor DIR' says why"
              : "no call or op passes the filters");
    }
    return 0;
  }

  private String text(Summary summary) {
    if (all) {
      return SummaryText.whole(summary);
    }
    return top == null ? SummaryText.forOneScreen(summary) : SummaryText.withRows(summary, top);
  }
}
