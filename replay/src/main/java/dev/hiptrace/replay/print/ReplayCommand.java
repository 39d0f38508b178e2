package dev.hiptrace.replay.print;

import dev.hiptrace.replay.job.Filter;
import dev.hiptrace.replay.job.Job;
import dev.hiptrace.replay.job.TraceFolders;
import dev.hiptrace.replay.terminal.Failure;
import dev.hiptrace.replay.terminal.Streams;
import dev.hiptrace.trace.Playback;
import java.util.concurrent.Callable;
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

  @Mixin private Streams streams = new Streams();
  @Mixin private TraceFolders folders = new TraceFolders();
  @Mixin private Filter filter = new Filter();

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
    Job job = folders.open(streams, filter);
    job.scope().forEach(streams::say);
    if (Streams.isTerminal(1) || paced) {
      job.hideProgress();
    }
    RecordFeed feed =
        new RecordFeed(
            job,
            format == Format.JSONL
                ? new RecordObjects(job, new JsonLines(streams.out()))
                : new NestedText(job, streams.out()));
    if (follow) {
      feed.follow(jvm -> streams.say("process " + jvm.label() + " died"));
    } else if (paced || format == Format.TEXT) {
      if (format == Format.TEXT) { // The lines name callers, which depend on all paths.
        job.jvms().forEach(jvm -> jvm.read(unused -> {}));
      }
      feed.inTimeOrder(speed);
    } else {
      feed.asWritten();
    }
    return 0;
  }
}
