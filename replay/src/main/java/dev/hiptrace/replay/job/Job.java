package dev.hiptrace.replay.job;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.hiptrace.replay.terminal.Failure;
import dev.hiptrace.replay.terminal.Progress;
import dev.hiptrace.replay.terminal.Streams;
import dev.hiptrace.replay.text.KernelLabels;
import dev.hiptrace.replay.text.Units;
import dev.hiptrace.trace.Playback;
import dev.hiptrace.trace.Trace;
import dev.hiptrace.trace.TraceRecord;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The traces that one command reads, on one clock: that of the JVM which started first. */
public final class Job {
  private final List<Jvm> jvms = new ArrayList<>();
  private final Map<Trace, Jvm> byTrace = new HashMap<>();
  private final List<String> leftOut;
  private final CallerOptions callers;
  private @Nullable PrintWriter terminal;

  private Job(List<Trace> traces, List<String> leftOut, CallerOptions callers) {
    this.callers = callers;
    this.leftOut = leftOut;
    Set<String> labels = new HashSet<>();
    boolean oneHost = traces.stream().map(Jvm::hostOf).distinct().count() == 1;
    for (Trace trace : traces) {
      int number = jvms.size() + 1;
      String label = trace.pid() + (oneHost ? "" : "@" + Jvm.hostOf(trace));
      long shiftNs = trace.toEpochNs(0) - traces.get(0).toEpochNs(0);
      Jvm jvm =
          new Jvm(this, trace, number, labels.add(label) ? label : label + "#" + number, shiftNs);
      jvms.add(jvm);
      byTrace.put(trace, jvm);
    }
  }

  /** Warns of traces that cannot be read, and fails if none can. */
  public static Job open(List<Path> folders, CallerOptions callers, Streams streams) {
    Map<Path, Trace> traces = new LinkedHashMap<>();
    List<String> leftOut = new ArrayList<>();
    for (Path folder : folders) {
      List<String> failures = new ArrayList<>();
      List<Trace> found = Trace.find(folder, e -> failures.add(Failure.describe(e)));
      if (found.isEmpty()) {
        throw new Failure(
            Failure.BAD_TRACE,
            failures.isEmpty()
                ? "no trace in " + folder + "; 'hiptrace doctor " + folder + "' lists likely causes"
                : failures.get(0));
      }
      leftOut.addAll(failures);
      found.forEach(trace -> traces.putIfAbsent(realPath(trace), trace));
    }
    leftOut.forEach(failure -> streams.say("left out: " + failure));
    Comparator<Trace> byStart = Comparator.comparingLong(trace -> trace.toEpochNs(trace.startNs()));
    Job job = new Job(traces.values().stream().sorted(byStart).toList(), leftOut, callers);
    job.terminal = Streams.isTerminal(2) ? streams.err() : null;
    return job;
  }

  private static Path realPath(Trace trace) {
    try {
      return trace.folder().toRealPath();
    } catch (IOException e) {
      throw badTrace(e);
    }
  }

  static Failure badTrace(IOException e) {
    return new Failure(Failure.BAD_TRACE, "cannot read the trace: " + Failure.describe(e));
  }

  CallerOptions callerOptions() {
    return callers;
  }

  /** Short names for the kernels of the JVMs that have been read. */
  public KernelLabels kernelLabels() {
    return new KernelLabels(jvms.stream().flatMap(jvm -> jvm.kernelSymbols().stream()));
  }

  public List<Jvm> jvms() {
    return Collections.unmodifiableList(jvms);
  }

  /** When the first JVM's trace began. Times shown to people count from here. */
  public long startNs() {
    return jvms.get(0).trace().startNs();
  }

  public long durationNs() {
    long endNs = jvms.stream().mapToLong(jvm -> jvm.align(jvm.trace().endNs())).max().orElseThrow();
    return Math.max(0, endNs - startNs());
  }

  /** Whether every trace under the job's folders could be read. */
  public boolean isWhole() {
    return leftOut.isEmpty();
  }

  public boolean simulated() {
    return jvms.stream().anyMatch(jvm -> jvm.trace().simulated());
  }

  /** What a reader must know to trust the figures. Ask once the traces have been read. */
  public List<String> caveats() {
    List<String> caveats = new ArrayList<>();
    if (!isWhole()) {
      caveats.add(
          "Left out %s that may hold a JVM's trace; the first: %s."
              .formatted(Units.count(leftOut.size(), "folder"), leftOut.get(0)));
    }
    if (simulated()) {
      caveats.add(Coverage.SIMULATED);
    }
    for (Jvm jvm : jvms) {
      String prefix = jvms.size() > 1 ? "Process " + jvm.label() + ": " : "";
      jvm.coverage().caveats().forEach(caveat -> caveats.add(prefix + caveat));
      jvm.workers().caveats().forEach(caveat -> caveats.add(prefix + caveat));
    }
    caveats.addAll(
        callers.caveats(
            jvms.stream()
                .flatMap(jvm -> jvm.attribution().classNames().stream())
                .collect(toSet())));
    return caveats;
  }

  /** For output that goes to the terminal too, where a bar would be in its way. */
  public void hideProgress() {
    terminal = null;
  }

  Progress progress(String task, long records) {
    return new Progress(terminal, task, records);
  }

  /** Delivers the records of all JVMs in the order in which they began. */
  public void play(double speed, BiConsumer<Jvm, TraceRecord> listener)
      throws InterruptedException {
    jvms.forEach(Jvm::freeze);
    List<Trace> traces = jvms.stream().map(Jvm::trace).toList();
    long records = traces.stream().mapToLong(Trace::approximateRecords).sum();
    try (Progress progress = progress("Replaying", records)) {
      Playback.play(
          traces,
          speed,
          (trace, record) -> {
            Jvm jvm = requireNonNull(byTrace.get(trace));
            jvm.observe(record);
            progress.countRecord();
            listener.accept(jvm, record);
          });
    } catch (IOException e) {
      throw badTrace(e);
    }
    jvms.forEach(Jvm::endPass);
  }
}
