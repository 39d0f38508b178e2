package dev.hiptrace.replay.diff;

import dev.hiptrace.replay.job.Filter;
import dev.hiptrace.replay.job.Job;
import dev.hiptrace.replay.job.ReadingOptions;
import dev.hiptrace.replay.terminal.Failure;
import dev.hiptrace.replay.terminal.Streams;
import dev.hiptrace.replay.text.Json;
import dev.hiptrace.replay.text.Text;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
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
    description = "Compares two runs: in all, by Java caller and by kernel.",
    sortOptions = false,
    abbreviateSynopsis = true,
    footer = {
      "%nExamples:",
      "  hiptrace diff traces/main traces/branch",
      "  hiptrace diff --fail-over 10 --on gpu,wall --from 2s traces/main traces/branch"
    })
public final class DiffCommand implements Callable<Integer> {
  @Mixin private Streams streams = new Streams();

  @Parameters(index = "0", paramLabel = "A", description = "The folder of the run before.")
  private Path before = Path.of("");

  @Parameters(index = "1", paramLabel = "B", description = "The folder of the run after.")
  private Path after = Path.of("");

  @Option(
      names = "--fail-over",
      paramLabel = "PERCENT",
      converter = Percent.class,
      description = "Exit with 1 if GPU time, or what --on names, grew by more.")
  private @Nullable Double limitPercent;

  @Option(
      names = "--on",
      paramLabel = "MEASURE",
      split = "\\s*,\\s*",
      splitSynopsisLabel = ",",
      converter = Measure.Converter.class,
      description = "What --fail-over checks: gpu (the default), wall, idle, launches, memory.")
  private @Nullable Set<Measure> measures;

  @Option(names = "--format", paramLabel = "FORMAT", description = "text (the default) or json.")
  private Json.Format format = Json.Format.TEXT;

  @Option(names = "--all", description = "Every row, and names in full.")
  private boolean all;

  @Mixin private ReadingOptions options = new ReadingOptions();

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
    DiffGate gate = gate();
    Job firstJob = Job.open(List.of(before), options, filter, streams);
    Job secondJob = Job.open(List.of(after), options, filter, streams);
    MeasuredRun first = new MeasuredRun(firstJob);
    MeasuredRun second = new MeasuredRun(secondJob);
    Comparison comparison = Comparison.of(first, second);
    PrintWriter out = streams.out();
    if (format == Json.Format.JSON) {
      Json.print(comparison, out);
    } else {
      out.println("A: " + Text.printable(before.toString()));
      out.println("B: " + Text.printable(after.toString()));
      new ComparisonText(comparison, all).print(out);
    }
    out.flush();
    return gate == null ? 0 : gate.check(comparison, first, second, streams);
  }

  private @Nullable DiffGate gate() {
    if (limitPercent == null) {
      if (measures != null) {
        throw new Failure(Failure.BAD_USAGE, "--on checks nothing without --fail-over PERCENT");
      }
      return null;
    }
    Set<Measure> checked = measures == null ? Set.of(Measure.GPU) : measures;
    if (checked.isEmpty()) {
      throw new Failure(Failure.BAD_USAGE, "--on names no measure");
    }
    if (checked.contains(Measure.IDLE) && !filter.keepsWholeDevices()) {
      throw new Failure(
          Failure.BAD_USAGE,
          "idle time is a whole GPU's, so --on idle cannot go with --thread, --range, --kernel or --context");
    }
    return new DiffGate(checked, limitPercent);
  }
}
