package dev.hiptrace.replay.live;

import static java.util.Objects.requireNonNullElse;

import dev.hiptrace.replay.job.Filter;
import dev.hiptrace.replay.job.Job;
import dev.hiptrace.replay.job.TraceFolders;
import dev.hiptrace.replay.terminal.Failure;
import dev.hiptrace.replay.terminal.Streams;
import dev.hiptrace.replay.text.Units;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jline.terminal.Size;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code hiptrace top}. */
@Command(
    name = "top",
    description = "Shows a running JVM or job, second by second.",
    footer = {
      "%nKeys: q quits, t switches between the last interval and the totals.",
      "%nExamples:",
      "  hiptrace top hiptrace-out",
      "  hiptrace top --interval 10s --thread 'worker-*' hiptrace-out | tee gpu.log"
    })
public final class TopCommand implements Callable<Integer> {
  private static final long POLL_MS = 100;
  private static final int PLAIN_ROWS = 10;
  private static final int PLAIN_WIDTH = 160;

  /** Reading more than this takes long enough to deserve a word. */
  private static final long MANY_RECORDS = 10_000_000;

  @Mixin private Streams streams = new Streams();
  @Mixin private TraceFolders folders = new TraceFolders();
  @Mixin private Filter filter = new Filter();

  @Option(
      names = "--interval",
      paramLabel = "TIME",
      converter = IntervalConverter.class,
      description = "The time that each view covers (default: 1s).")
  private long intervalNs = 1_000_000_000;

  @Option(
      names = {"-n", "--count"},
      paramLabel = "N",
      description = "Print N views as plain lines, and end.")
  private @Nullable Long count;

  @Option(
      names = "--top",
      paramLabel = "N",
      description = "Rows in each table (default: what fits the terminal, or else 10).")
  private @Nullable Integer rows;

  @Override
  public Integer call() throws Exception {
    if ((count != null && count < 1) || (rows != null && rows < 1)) {
      throw new Failure(Failure.BAD_USAGE, "--count and --top take a number of 1 or more");
    }
    Job job = folders.open(streams, filter);
    long records = job.jvms().stream().mapToLong(jvm -> jvm.trace().approximateRecords()).sum();
    if (records > MANY_RECORDS) {
      streams.say("first reading up to " + Units.count(records, "earlier record"));
    }
    try (Board board = new Board(job, folders.paths(), intervalNs, System::nanoTime)) {
      board.catchUp();
      if (board.isRunning() && count == null && Screen.isAvailable()) {
        show(board);
      } else {
        print(board);
      }
    }
    return 0;
  }

  private void print(Board board) throws IOException, InterruptedException {
    for (long left = requireNonNullElse(count, Long.MAX_VALUE); left > 0; ) {
      Optional<Picture> next = board.nextInterval();
      if (next.isPresent()) {
        print(next.get());
        streams.out().println();
        left--;
      } else if (board.isRunning()) {
        streams.out().flush();
        Thread.sleep(POLL_MS);
        board.poll();
      } else {
        print(board.totals());
        return;
      }
    }
  }

  private void print(Picture picture) {
    new TopText(picture)
        .lines(requireNonNullElse(rows, PLAIN_ROWS), PLAIN_WIDTH)
        .forEach(streams.out()::println);
  }

  /** If the job ends before the user quits, its totals stay on the terminal. */
  private void show(Board board) throws IOException {
    try (Screen screen = new Screen()) {
      Picture latest = null;
      boolean showsTotals = false;
      Size drawnFor = null;
      for (; board.isRunning(); board.poll()) {
        for (var next = board.nextInterval(); next.isPresent(); next = board.nextInterval()) {
          latest = next.get();
          drawnFor = null;
        }
        Size size = screen.size();
        if (!size.equals(drawnFor)) {
          draw(screen, size, showsTotals || latest == null ? board.totals() : latest);
          drawnFor = size;
        }
        int key = Character.toLowerCase(screen.key(POLL_MS));
        if (key == 'q' || key == Screen.HUNG_UP) {
          return;
        }
        if (key == 't') {
          showsTotals = !showsTotals;
          drawnFor = null;
        }
      }
    }
    print(board.totals());
  }

  private void draw(Screen screen, Size size, Picture picture) {
    int maxRows = requireNonNullElse(rows, Integer.MAX_VALUE);
    List<String> lines =
        new TopText(picture).fitted(maxRows, size.getRows() - 1, size.getColumns());
    screen.draw(lines, "q quit   t " + (picture.begin() == null ? "interval" : "totals"), size);
  }
}
