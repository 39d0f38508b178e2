package dev.hiptrace.replay.summary;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.hiptrace.replay.job.Coverage;
import dev.hiptrace.replay.job.Filter;
import dev.hiptrace.replay.job.TraceFolders;
import dev.hiptrace.replay.terminal.Failure;
import dev.hiptrace.replay.terminal.Streams;
import dev.hiptrace.replay.text.Json;
import dev.hiptrace.replay.text.KernelLabels;
import dev.hiptrace.replay.text.Table;
import dev.hiptrace.replay.text.Text;
import dev.hiptrace.replay.text.Units;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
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
  private static final int SCREEN_LINES = 50;
  private static final int FEWEST_ROWS = 3;
  private static final int MOST_ROWS = 12;
  private static final int MAX_NAME_LENGTH = 72;
  private static final int MAX_WINDOWS_SHOWN = 4;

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
    Summary summary = Summarizer.summarize(folders.open(streams), filter);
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
    if (all || top != null) {
      return text(summary, all ? Integer.MAX_VALUE : requireNonNull(top));
    }
    int rows = MOST_ROWS;
    while (rows > FEWEST_ROWS && text(summary, rows).lines().count() > SCREEN_LINES) {
      rows--;
    }
    return text(summary, rows);
  }

  private String text(Summary summary, int rows) {
    StringWriter text = new StringWriter();
    PrintWriter out = new PrintWriter(text);
    for (Summary.TracedProcess process : summary.processes()) {
      out.println(Text.printable(process.description()));
      if (process.windows().size() > 1) {
        out.println(windows(process.windows()));
      }
    }
    summary.caveats().forEach(caveat -> out.println(Text.printable(caveat)));
    int nameLength = all ? Integer.MAX_VALUE : MAX_NAME_LENGTH;
    SummaryTables tables = new SummaryTables(summary, rows, all);
    List<Table> shown = new ArrayList<>(tables.looseEnds());
    shown.addAll(List.of(tables.devices(), tables.callers(), tables.tree(rows, nameLength)));
    shown.addAll(tables.details(all));
    shown.forEach(table -> table.print(out, nameLength));
    out.println();
    Remarks.of(summary).forEach(out::println);
    if (!all && summary.shortNames().findAny().isPresent()) {
      out.println(KernelLabels.HOW_TO_SEE_IN_FULL);
    }
    return text.toString();
  }

  private String windows(List<Coverage.Span> windows) {
    int shown = all ? windows.size() : MAX_WINDOWS_SHOWN;
    return windows.stream()
        .limit(shown)
        .map(on -> Units.time(on.beginNs()) + " to " + Units.time(on.endNs()))
        .collect(joining(", ", "Windows: ", windows.size() > shown ? ", ..." : ""));
  }
}
