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
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** The traces that one command reads, on one clock: that of the JVM which started first. */
public final class Job {
  private final List<Jvm> jvms = new ArrayList<>();
  private final Map<Trace, Jvm> byTrace = new HashMap<>();
  private final List<String> leftOut;
  private final ReadingOptions options;
  private final Filter filter;
  private final Set<String> hosts = new HashSet<>();
  private final Set<String> labels = new HashSet<>();
  private final Trace first;
  private final long startNs;
  private final long newestStartNs;
  private final int earlierTraces;
  private @Nullable PrintWriter terminal;

  /** Takes the traces in the order in which they began. */
  private Job(List<Trace> found, List<String> leftOut, ReadingOptions options, Filter filter) {
    this.leftOut = leftOut;
    this.options = options;
    this.filter = filter;
    List<Trace> traces = options.latest() ? Runs.latest(found) : found;
    earlierTraces = found.size() - traces.size();
    first = traces.get(0);
    startNs = first.startNs();
    newestStartNs = Runs.startNs(found.get(found.size() - 1));
    traces.forEach(trace -> hosts.add(Jvm.hostOf(trace)));
    traces.forEach(trace -> jvms.add(newJvm(trace)));
    // The clock and the labels stay those of all traces, so that they mean the same under a filter.
    jvms.retainAll(new HashSet<>(filter.select(this)));
    jvms.forEach(this::number);
  }

  private Jvm newJvm(Trace trace) {
    String name = trace.pid() + (hosts.size() == 1 ? "" : "@" + Jvm.hostOf(trace));
    String label = labels.contains(name) ? name + "#" + (labels.size() + 1) : name;
    labels.add(label);
    return new Jvm(this, trace, label, trace.toEpochNs(0) - first.toEpochNs(0));
  }

  private void number(Jvm jvm) {
    byTrace.put(jvm.trace(), jvm);
    jvm.setNumber(byTrace.size());
  }

  /** Adds a trace that was found later, unless {@code --process} or {@code --latest} bars it. */
  public Optional<Jvm> admit(Trace trace) {
    if (options.latest() && Runs.startNs(trace) <= newestStartNs) {
      return Optional.empty();
    }
    hosts.add(Jvm.hostOf(trace));
    Jvm jvm = newJvm(trace);
    if (!filter.includes(jvm)) {
      return Optional.empty();
    }
    jvms.add(jvm);
    number(jvm);
    return Optional.of(jvm);
  }

  /** Warns of traces that cannot be read, and fails if none can. */
  public static Job open(
      List<Path> folders, ReadingOptions options, Filter filter, Streams streams) {
    Job job = open(folders, options, filter);
    job.leftOut.forEach(failure -> streams.say("left out: " + failure));
    job.terminal = Streams.isTerminal(2) ? streams.err() : null;
    return job;
  }

  /** For use from code: it prints nothing. */
  public static Job open(Path folder, Filter filter) {
    return open(List.of(folder), new ReadingOptions(), filter);
  }

  private static Job open(List<Path> folders, ReadingOptions options, Filter filter) {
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
    List<Trace> byStart =
        traces.values().stream().sorted(Comparator.comparingLong(Runs::startNs)).toList();
    return new Job(byStart, leftOut, options, filter);
  }

  private static Path realPath(Trace trace) {
    try {
      return trace.folder().toRealPath();
    } catch (IOException e) {
      throw badTrace(e);
    }
  }

  public static Failure badTrace(IOException e) {
    return new Failure(Failure.BAD_TRACE, "cannot read the trace: " + Failure.describe(e));
  }

  CallerOptions callerOptions() {
    return options.callers();
  }

  public Filter filter() {
    return filter;
  }

  /** Short names for the kernels of the JVMs that have been read. */
  public KernelLabels kernelLabels() {
    return new KernelLabels(jvms.stream().flatMap(jvm -> jvm.kernelSymbols().stream()));
  }

  /** Those that pass the filter. */
  public List<Jvm> jvms() {
    return Collections.unmodifiableList(jvms);
  }

  /** When the first JVM's trace began. Times shown to people count from here. */
  public long startNs() {
    return startNs;
  }

  /** From the start until the last of the JVMs ended. */
  public long durationNs() {
    long endNs = jvms.stream().mapToLong(jvm -> jvm.align(jvm.trace().endNs())).max().orElseThrow();
    return Math.max(0, endNs - startNs);
  }

  /** More than one if the traces fall into groups that do not overlap in time. */
  public int runs() {
    return Runs.count(jvms.stream().map(Jvm::trace).toList());
  }

  Optional<String> whatWasLeftOut() {
    return leftOut.stream()
        .findFirst()
        .map(
            first ->
                "Left out %s that may hold a JVM's trace; the first: %s."
                    .formatted(Units.count(leftOut.size(), "folder"), first));
  }

  public boolean simulated() {
    return jvms.stream().anyMatch(jvm -> jvm.trace().simulated());
  }

  /** Which traces and records the answer is about, unless that is all of one run. */
  public List<String> scope() {
    List<String> lines = new ArrayList<>();
    int runs = runs();
    if (runs > 1) {
      lines.add(
          "These traces do not overlap in time: %s are added together. --latest reads only the newest."
              .formatted(Units.count(runs, "run")));
    }
    if (earlierTraces > 0) {
      lines.add(
          "Only the newest run: --latest left out " + Units.count(earlierTraces, "trace") + ".");
    }
    filter.caveat().ifPresent(lines::add);
    return lines;
  }

  /** What a reader must know to trust the figures. Ask once the traces have been read. */
  public List<String> caveats() {
    List<String> caveats = new ArrayList<>(scope());
    whatWasLeftOut().ifPresent(caveats::add);
    if (simulated()) {
      caveats.add(Coverage.SIMULATED);
    }
    caveats.addAll(Caveats.ofLosses(jvms));
    caveats.addAll(Caveats.of(jvms, jvm -> jvm.coverage().caveats()));
    caveats.addAll(Caveats.of(jvms, jvm -> jvm.workers().caveats()));
    caveats.addAll(
        callerOptions()
            .caveats(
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

  /** Delivers the records that pass their JVM's selection, in the order in which they began. */
  public void play(
      double speed,
      BiPredicate<Selection, TraceRecord> passes,
      BiConsumer<Jvm, TraceRecord> listener)
      throws InterruptedException {
    jvms.forEach(Jvm::freeze);
    jvms.forEach(Jvm::selection);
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
            if (passes.test(jvm.selection(), record)) {
              listener.accept(jvm, record);
            }
          });
    } catch (IOException e) {
      throw badTrace(e);
    }
    jvms.forEach(Jvm::endPass);
  }
}
