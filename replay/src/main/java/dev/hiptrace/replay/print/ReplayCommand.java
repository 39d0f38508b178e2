package dev.hiptrace.replay.print;

import static java.util.Objects.requireNonNull;

import dev.hiptrace.replay.job.Job;
import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.job.TraceFolders;
import dev.hiptrace.replay.terminal.Failure;
import dev.hiptrace.replay.terminal.Streams;
import dev.hiptrace.trace.Playback;
import dev.hiptrace.trace.Trace;
import dev.hiptrace.trace.TraceRecord;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code hiptrace replay}. */
@Command(
    name = "replay",
    description = "Prints every record.",
    footer = {
      "%nExamples:",
      "  hiptrace replay hiptrace-out | less",
      "  hiptrace replay --format jsonl hiptrace-out | jq 'select(.type == \"op\")'",
      "  hiptrace replay --follow hiptrace-out"
    })
public final class ReplayCommand implements Callable<Integer> {
  enum Format {
    TEXT,
    JSONL
  }

  private static final long FLUSH_INTERVAL_MS = 50;

  @Mixin private Streams streams = new Streams();
  @Mixin private TraceFolders folders = new TraceFolders();

  @Option(names = "--format", paramLabel = "FORMAT", description = "text (the default) or jsonl.")
  private Format format = Format.TEXT;

  @Option(
      names = {"-f", "--follow"},
      description = "Go on printing new records until the JVMs have ended.")
  private boolean follow;

  @Option(
      names = "--speed",
      paramLabel = "FACTOR",
      converter = Speed.class,
      description = "Print at the recorded pace (1), faster (10) or slower (0.1).")
  private double speed = Playback.UNPACED;

  static final class Speed implements CommandLine.ITypeConverter<Double> {
    @Override
    public Double convert(String text) {
      String number = text.strip().replaceFirst("\\s*[xX]$", "");
      if (!number.matches("\\d*\\.?\\d+") || Double.parseDouble(number) == 0) {
        throw new CommandLine.TypeConversionException(
            "'" + text + "' is not a number above zero, such as 1 or 0.5");
      }
      return Double.valueOf(number);
    }
  }

  @Override
  public Integer call() throws Exception {
    boolean paced = speed != Playback.UNPACED;
    if (follow && paced) {
      throw new Failure(Failure.BAD_USAGE, "--follow goes at the JVM's pace; leave out --speed");
    }
    Job job = folders.open(streams);
    if (Streams.isTerminal(1) || paced) {
      job.hideProgress();
    }
    RecordPrinter printer =
        format == Format.JSONL
            ? new RecordObjects(job, new JsonLines(streams.out()))
            : new NestedText(job, streams.out());
    for (Jvm jvm : job.jvms()) {
      printer.begin(jvm);
    }
    if (follow) {
      follow(job, printer);
    } else if (paced || format == Format.TEXT) {
      if (format == Format.TEXT) { // The lines name callers, which depend on all paths.
        job.jvms().forEach(jvm -> jvm.read(unused -> {}));
      }
      job.play(speed, (jvm, record) -> print(printer, jvm, record, paced));
    } else {
      job.jvms().forEach(jvm -> jvm.read(record -> print(printer, jvm, record, false)));
    }
    printer.catchUp();
    printer.flush();
    return 0;
  }

  private void print(RecordPrinter printer, Jvm jvm, TraceRecord record, boolean flush) {
    try {
      printer.print(jvm, record);
      if (follow) {
        printer.catchUp();
      }
      if (flush) {
        printer.flush();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void follow(Job job, RecordPrinter printer) throws IOException, InterruptedException {
    Object lock = new Object();
    CompletionService<Jvm> followers = new ExecutorCompletionService<>(ReplayCommand::startDaemon);
    for (Jvm jvm : job.jvms()) {
      followers.submit(
          () -> {
            jvm.follow(
                record -> {
                  synchronized (lock) {
                    print(printer, jvm, record, false);
                  }
                });
            return jvm;
          });
    }
    for (int running = job.jvms().size(); running > 0; ) {
      Future<Jvm> ended = followers.poll(FLUSH_INTERVAL_MS, TimeUnit.MILLISECONDS);
      synchronized (lock) {
        printer.flush();
      }
      if (ended != null) {
        Jvm jvm = resultOf(ended);
        if (jvm.trace().state() == Trace.State.DIED) {
          streams.say("process " + jvm.label() + " died");
        }
        running--;
      }
    }
  }

  private static void startDaemon(Runnable follower) {
    Thread thread = new Thread(follower);
    thread.setDaemon(true);
    thread.start();
  }

  private static Jvm resultOf(Future<Jvm> ended) throws InterruptedException {
    try {
      return ended.get();
    } catch (ExecutionException e) {
      throw Failure.of(requireNonNull(e.getCause()));
    }
  }
}
