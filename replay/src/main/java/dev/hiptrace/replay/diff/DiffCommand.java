package dev.hiptrace.replay.diff;

import dev.hiptrace.replay.diff.Comparison.Change;
import dev.hiptrace.replay.job.CallerOptions;
import dev.hiptrace.replay.job.Filter;
import dev.hiptrace.replay.job.Job;
import dev.hiptrace.replay.summary.Summarizer;
import dev.hiptrace.replay.terminal.Failure;
import dev.hiptrace.replay.terminal.Streams;
import dev.hiptrace.replay.text.Json;
import dev.hiptrace.replay.text.KernelLabels;
import dev.hiptrace.replay.text.Table;
import dev.hiptrace.replay.text.Table.Cell;
import dev.hiptrace.replay.text.Text;
import dev.hiptrace.replay.text.Units;
import dev.hiptrace.trace.Trace;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code hiptrace diff}. */
@Command(
    name = "diff",
    description = "Compares two runs by Java caller and by kernel.",
    sortOptions = false,
    abbreviateSynopsis = true,
    footer = {
      "%nExamples:",
      "  hiptrace diff traces/main traces/branch",
      "  hiptrace diff --fail-over 10 --from 2s traces/main traces/branch"
    })
public final class DiffCommand implements Callable<Integer> {
  private static final int MAX_ROWS = 15;
  private static final int MAX_NAME_LENGTH = 72;
  private static final String HEADINGS = "GPU time A, GPU time B, change, ops A, ops B, ";

  @Mixin private Streams streams = new Streams();

  @Parameters(index = "0", paramLabel = "A", description = "The folder of the run before.")
  private Path before = Path.of("");

  @Parameters(index = "1", paramLabel = "B", description = "The folder of the run after.")
  private Path after = Path.of("");

  @Option(
      names = "--fail-over",
      paramLabel = "PERCENT",
      converter = Percent.class,
      description = "Exit with 1 if GPU time grew by more: in all, for a caller or for a kernel.")
  private @Nullable Double limitPercent;

  @Option(names = "--format", paramLabel = "FORMAT", description = "text (the default) or json.")
  private Json.Format format = Json.Format.TEXT;

  @Option(names = "--all", description = "Every row, and names in full.")
  private boolean all;

  @Mixin private CallerOptions callers = new CallerOptions();

  @ArgGroup(validate = false, heading = "Filters, for both runs:%n")
  private Filter filter = new Filter();

  static final class Percent implements CommandLine.ITypeConverter<Double> {
    @Override
    public Double convert(String text) {
      String number = text.strip().replaceFirst("\\s*%$", "");
      if (!number.matches("\\+?\\d*\\.?\\d+")) {
        throw new CommandLine.TypeConversionException(
            "'" + text + "' is not a percentage, such as 10 or 2.5");
      }
      return Double.valueOf(number);
    }
  }

  @Override
  public Integer call() throws IOException {
    Job first = Job.open(List.of(before), callers, streams);
    Job second = Job.open(List.of(after), callers, streams);
    Comparison comparison =
        Comparison.of(Summarizer.summarize(first, filter), Summarizer.summarize(second, filter));
    if (format == Json.Format.JSON) {
      Json.print(comparison, streams.out());
    } else {
      print(comparison, streams.out());
    }
    streams.out().flush();
    return limitPercent == null ? 0 : check(comparison, second, limitPercent);
  }

  private int check(Comparison comparison, Job second, double limit) {
    List<Change> regressions = comparison.regressions(limit);
    for (Change row : regressions) {
      streams.say(
          "%s: GPU time went from %s to %s (%s)"
              .formatted(
                  row.label(),
                  Units.time(row.before().gpuNs()),
                  Units.time(row.after().gpuNs()),
                  change(row).text()));
    }
    if (!regressions.isEmpty()) {
      return Failure.CHECK_FAILED;
    }
    // A run that did less than it should must not pass for a faster one.
    boolean whole =
        second.isWhole()
            && second.jvms().stream()
                .allMatch(
                    jvm ->
                        jvm.coverage().hasAllOps()
                            && !jvm.coverage().hasAgedOut()
                            && jvm.trace().state() != Trace.State.DIED);
    if (!whole || comparison.total().after().ops() == 0) {
      throw new Failure(
          Failure.BAD_TRACE, "cannot pass " + after + ": it has no ops, lost some, or died");
    }
    return 0;
  }

  private void print(Comparison comparison, PrintWriter out) {
    out.println("A: " + Text.printable(before.toString()));
    out.println("B: " + Text.printable(after.toString()));
    comparison.caveats().forEach(caveat -> out.println(Text.printable(caveat)));
    int rows = all ? Integer.MAX_VALUE : MAX_ROWS;
    List<Change> byCaller =
        Stream.concat(Stream.of(comparison.total()), comparison.callers().stream()).toList();
    Stream.of(
            Table.of(
                "Callers",
                HEADINGS + "API time A, API time B, Java caller",
                byCaller,
                rows,
                row -> cells(row, true)),
            Table.of(
                "Kernels",
                HEADINGS + "Kernel",
                comparison.kernels(),
                rows,
                row -> cells(row, false)))
        .forEach(table -> table.print(out, all ? Integer.MAX_VALUE : MAX_NAME_LENGTH));
    if (!all && comparison.kernels().stream().anyMatch(row -> row.shortName() != null)) {
      out.println();
      out.println(KernelLabels.HOW_TO_SEE_IN_FULL);
    }
  }

  private List<Cell> cells(Change row, boolean withCalls) {
    List<Cell> cells = new ArrayList<>();
    cells.addAll(
        List.of(Cell.time(row.before().gpuNs()), Cell.time(row.after().gpuNs()), change(row)));
    cells.addAll(List.of(Cell.count(row.before().ops()), Cell.count(row.after().ops())));
    if (withCalls) {
      cells.addAll(List.of(Cell.time(row.before().callNs()), Cell.time(row.after().callNs())));
    }
    cells.add(withCalls ? Cell.name(row.name()) : Cell.whole(all ? row.name() : row.label()));
    return cells;
  }

  private static Cell change(Change row) {
    Double percent = row.percent();
    if (percent == null) {
      return new Cell(row.after().gpuNs() > 0 ? "new" : "-", 0);
    }
    return new Cell(
        row.after().ops() == 0 ? "gone" : String.format(Locale.ROOT, "%+.1f%%", percent), percent);
  }
}
