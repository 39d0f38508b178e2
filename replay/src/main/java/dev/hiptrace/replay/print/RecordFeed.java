package dev.hiptrace.replay.print;

import static java.util.Objects.requireNonNull;

import dev.hiptrace.replay.job.Job;
import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.job.Selection;
import dev.hiptrace.trace.Tail;
import dev.hiptrace.trace.Trace;
import dev.hiptrace.trace.TraceRecord;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The ways in which a job's selected records get to a printer. */
public final class RecordFeed {
  private static final long POLL_MS = 50;

  private interface Step {
    void run() throws IOException;
  }

  private final Job job;
  private final RecordPrinter printer;

  /** Describes the JVMs at once. */
  public RecordFeed(Job job, RecordPrinter printer) throws IOException {
    this.job = job;
    this.printer = printer;
    for (Jvm jvm : job.jvms()) {
      printer.begin(jvm);
    }
  }

  /** One JVM after the other, each in the order in which its records were written. */
  public void asWritten() throws IOException {
    for (Jvm jvm : job.jvms()) {
      jvm.readSelected(record -> unchecked(() -> printer.print(jvm, record)));
    }
    finish();
  }

  void inTimeOrder(double speed) throws IOException, InterruptedException {
    job.play(
        speed,
        Selection::includes,
        (jvm, record) -> unchecked(() -> print(jvm, record, Double.isFinite(speed))));
    finish();
  }

  private void print(Jvm jvm, TraceRecord record, boolean isPaced) throws IOException {
    printer.print(jvm, record);
    if (isPaced) {
      printer.flush();
    }
  }

  /** As they are written, until the JVMs have ended. */
  public void follow(Consumer<Jvm> onDeath) throws IOException, InterruptedException {
    Map<Jvm, Tail> tails = new HashMap<>();
    try {
      for (List<Jvm> left = job.jvms(); !left.isEmpty(); ) {
        Thread.sleep(POLL_MS);
        for (Jvm jvm : left) {
          if (!tails.containsKey(jvm)) {
            tails.put(jvm, tail(jvm));
          }
          boolean goesOn = poll(requireNonNull(tails.get(jvm)));
          printer.flush();
          if (!goesOn) {
            tails.remove(jvm);
          }
          if (jvm.trace().state() == Trace.State.DIED) {
            onDeath.accept(jvm);
          }
        }
        left = left.stream().filter(tails::containsKey).toList();
      }
    } finally {
      for (Tail tail : tails.values()) {
        tail.close();
      }
    }
  }

  private static boolean poll(Tail tail) {
    try {
      return tail.poll();
    } catch (IOException e) {
      throw Job.badTrace(e);
    }
  }

  private Tail tail(Jvm jvm) throws IOException {
    Selection selection = jvm.selection();
    return jvm.tail(
        record -> {
          if (selection.includes(record)) {
            unchecked(() -> printer.print(jvm, record));
            // The record is only borrowed, and so must not be held back.
            unchecked(printer::catchUp);
          }
        });
  }

  private void finish() throws IOException {
    printer.catchUp();
    printer.flush();
  }

  private static void unchecked(Step step) {
    try {
      step.run();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
