package dev.hiptrace.replay.live;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.hiptrace.replay.job.Filter;
import dev.hiptrace.replay.job.TraceFolders;
import dev.hiptrace.replay.terminal.Failure;
import dev.hiptrace.replay.terminal.OutputFile;
import dev.hiptrace.replay.terminal.Streams;
import dev.hiptrace.replay.text.Units;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code hiptrace metrics}. */
@Command(
    name = "metrics",
    description = "Gives a job's totals in Prometheus's text format.",
    footer = {
      "%nExamples:",
      "  hiptrace metrics hiptrace-out",
      "  hiptrace metrics --follow --output /var/lib/node_exporter/gpu.prom hiptrace-out"
    })
public final class MetricsCommand implements Callable<Integer> {
  private static final long POLL_MS = 100;
  private static final long USUAL_INTERVAL_NS = 5_000_000_000L;
  private static final int LABEL_LIMIT = 10_000;

  @Mixin private Streams streams = new Streams();
  @Mixin private TraceFolders folders = new TraceFolders();
  @Mixin private Filter filter = new Filter();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "Replace this file, atomically, instead of printing.")
  private @Nullable Path output;

  @Option(
      names = {"-f", "--follow"},
      description = "Write them again and again, until the JVMs have ended.")
  private boolean follow;

  @Option(
      names = "--interval",
      paramLabel = "TIME",
      converter = IntervalConverter.class,
      description = "How often to write them (default: 5s). It implies --follow.")
  private @Nullable Long intervalNs;

  @Option(
      names = "--max-labels",
      paramLabel = "N",
      description =
          "How many kernels, and how many callers, get series of their own (default: 50).")
  private int maxLabels = 50;

  @Override
  public Integer call() throws Exception {
    if (maxLabels < 0 || maxLabels > LABEL_LIMIT) {
      throw new Failure(
          Failure.BAD_USAGE, "--max-labels takes a number from 0 to " + Units.count(LABEL_LIMIT));
    }
    Metrics metrics = new Metrics(maxLabels);
    try (Board board =
        new Board(folders.open(streams, filter), folders.paths(), 0, System::nanoTime)) {
      board.catchUp();
      Picture first = board.totals();
      first.caveats().forEach(streams::say);
      write(metrics.update(first));
      while ((follow || intervalNs != null) && board.isRunning()) {
        board.forgetCosts();
        long dueNs = System.nanoTime() + requireNonNullElse(intervalNs, USUAL_INTERVAL_NS);
        // Reading goes on between two writes, before the agent deletes its oldest records.
        while (board.isRunning() && System.nanoTime() - dueNs < 0) {
          Thread.sleep(POLL_MS);
          board.poll();
        }
        write((output == null ? "\n" : "") + metrics.update(board.totals()));
      }
    }
    return 0;
  }

  private void write(String text) throws Exception {
    if (output == null) {
      streams.out().append(text).flush();
    } else {
      OutputFile.write(output, file -> Files.write(file, text.getBytes(UTF_8)));
    }
  }
}
