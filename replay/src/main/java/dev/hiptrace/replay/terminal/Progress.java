package dev.hiptrace.replay.terminal;

import java.io.PrintWriter;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** A bar for one pass over many records. It is erased when the pass ends. */
public final class Progress implements AutoCloseable {
  private static final long MIN_RECORDS = 1_000_000;
  private static final int STEP_RECORDS = 1 << 14;
  private static final int WIDTH = 78;

  private final @Nullable PrintWriter terminal;
  private final @Nullable ProgressBar bar;
  private long records;

  /** Shows nothing without a terminal, or for work that is over at once. */
  public Progress(@Nullable PrintWriter terminal, String task, long totalRecords) {
    this.terminal = terminal;
    bar =
        terminal == null || totalRecords < MIN_RECORDS
            ? null
            : new ProgressBarBuilder()
                .setTaskName(task)
                .setInitialMax(totalRecords)
                .setUnit("M", 1_000_000)
                .setStyle(ProgressBarStyle.ASCII)
                .setUpdateIntervalMillis(200)
                .setConsumer(
                    new DelegatingProgressBarConsumer(
                        line -> terminal.append('\r').append(line).flush(), WIDTH))
                .build();
  }

  public void countRecord() {
    if (bar != null && ++records % STEP_RECORDS == 0) {
      bar.stepTo(records);
    }
  }

  @Override
  public void close() {
    if (bar != null && terminal != null) {
      bar.close();
      terminal.append('\r').append(" ".repeat(WIDTH)).append('\r').flush();
    }
  }
}
