package dev.hiptrace.replay.summary;

import dev.hiptrace.replay.job.Attribution;
import dev.hiptrace.replay.job.Coverage;
import dev.hiptrace.replay.job.Filter;
import dev.hiptrace.replay.job.Job;
import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.job.Origin;
import dev.hiptrace.replay.job.ProcessFacts;
import dev.hiptrace.replay.job.Records;
import dev.hiptrace.replay.measure.Durations;
import dev.hiptrace.replay.measure.Resources;
import dev.hiptrace.replay.text.KernelLabels;
import dev.hiptrace.replay.text.KernelNames;
import dev.hiptrace.replay.text.Text;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.Direction;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.PcSample;
import dev.hiptrace.trace.ThreadRecord;
import dev.hiptrace.trace.TimedRange;
import dev.hiptrace.trace.UnfinishedCall;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Adds up a job's records in one pass, in memory that does not grow with their number. */
public final class Summarizer {
  private static final int MAX_SAMPLE_ROWS = 200_000;

  private record CopyKey(
      GpuOp.Kind kind, @Nullable Direction direction, @Nullable Boolean pageable) {}

  private record SampleKey(String kernel, long offsetBytes, String stallReason) {}

  private record Unfinished(String name, String thread, Origin origin, long beginNs) {}

  /**
   * Adds a call or an op to one table. Behind an interface, each is compiled by itself; inlined
   * into one method they outgrow the JIT's limits, and take a third longer.
   */
  private interface Counter {
    void add(ThreadRecord work, long durationNs);
  }

  private final class Copies {
    final Durations times = new Durations(budget);
    long bytes;

    /** Of the ops whose time is known. */
    long timedBytes;
  }

  private final Filter filter;
  private final Durations.Budget budget = new Durations.Budget();
  private final ByPath byPath = new ByPath(budget);
  private final TracerCost tracerCost = new TracerCost();
  private final ByRange byRange = new ByRange();
  private final Map<String, Durations> calls = new HashMap<>();
  private final Map<CopyKey, Copies> copies = new LinkedHashMap<>();
  private final Map<SampleKey, Long> samples = new LinkedHashMap<>();
  private final Durations launchToStart = new Durations(budget);
  private final Map<Jvm, List<Unfinished>> unfinishedCalls = new LinkedHashMap<>();
  private final List<Summary.Device> devices = new ArrayList<>();

  private Summarizer(Filter filter) {
    this.filter = filter;
  }

  public static Summary summarize(Job job, Filter filter) {
    Summarizer summarizer = new Summarizer(filter);
    filter.select(job).forEach(summarizer::read);
    return summarizer.summary(job);
  }

  private void read(Jvm jvm) {
    Predicate<ThreadRecord> wanted = filter.forRecordsOf(jvm);
    ByDevice byDevice = new ByDevice(jvm, filter);
    Resources resources = new Resources(byDevice);
    Attribution attribution = jvm.attribution();
    Counter[] counters = {
      (work, durationNs) -> byPath.add(work, attribution.originOf(work), durationNs),
      (work, unused) -> tracerCost.add(work),
      byRange::add,
      (work, unused) -> byDevice.add(work),
      this::addByName
    };
    List<Unfinished> unfinished = new ArrayList<>();
    jvm.read(
        record -> {
          if (record instanceof ApiCall call) {
            resources.add(call);
            if (wanted.test(call)) {
              count(call, counters);
            }
          } else if (record instanceof GpuOp op) {
            if (Records.isWork(op) && wanted.test(op)) {
              count(op, counters);
            }
          } else if (record instanceof TimedRange range && wanted.test(range)) {
            byRange.add(range);
          } else if (record instanceof PcSample sample && wanted.test(sample)) {
            add(sample);
          } else if (record instanceof UnfinishedCall call) {
            unfinished.add(
                new Unfinished(
                    call.name(), Records.threadName(call), Origin.ofCall(call), call.beginNs()));
          }
        });
    resources.finish(jvm.coverage());
    byPath.resolve(attribution);
    tracerCost.resolve(jvm.coverage());
    devices.addAll(byDevice.rows());
    unfinishedCalls.put(jvm, unfinished);
  }

  private static void count(ThreadRecord work, Counter[] counters) {
    long durationNs = Records.durationNs(work);
    for (Counter counter : counters) {
      counter.add(work, durationNs);
    }
  }

  private void addByName(ThreadRecord work, long durationNs) {
    if (work instanceof ApiCall call) {
      add(call, durationNs);
    } else {
      add((GpuOp) work, durationNs);
    }
  }

  private void add(ApiCall call, long durationNs) {
    Durations times = calls.get(call.name());
    if (times == null) {
      times = new Durations(budget);
      calls.put(call.name(), times);
    }
    times.add(durationNs);
  }

  private void add(GpuOp op, long durationNs) {
    if (op.kind() != GpuOp.Kind.KERNEL) {
      CopyKey key = new CopyKey(op.kind(), op.direction().orElse(null), op.pageable().orElse(null));
      Copies row = copies.computeIfAbsent(key, unused -> new Copies());
      row.times.add(durationNs);
      row.bytes += op.bytes().orElse(0);
      row.timedBytes += op.hasDuration() ? op.bytes().orElse(0) : 0;
    } else if (Records.isTimed(op) && op.callBeginNs().isPresent()) {
      long delayNs = op.beginNs() - op.callBeginNs().getAsLong();
      launchToStart.add(Math.max(0, Math.min(delayNs, op.beginNs())));
    }
  }

  private void add(PcSample sample) {
    String kernel = KernelNames.demangle(sample.kernel().orElse("kernel"));
    SampleKey key =
        new SampleKey(kernel, sample.offsetBytes(), sample.stallReason().orElse("unknown"));
    boolean fits = samples.size() < MAX_SAMPLE_ROWS || samples.containsKey(key);
    samples.merge(fits ? key : new SampleKey("(others)", 0, "unknown"), sample.count(), Long::sum);
  }

  private static Summary.TracedProcess describe(
      Jvm jvm, List<Unfinished> unfinished, KernelLabels labels) {
    Coverage coverage = jvm.coverage();
    Attribution attribution = jvm.attribution();
    return new Summary.TracedProcess(
        jvm.label(),
        jvm.trace().pid(),
        jvm.host(),
        Text.lowerCamel(jvm.trace().state()),
        ProcessFacts.headline(jvm),
        coverage.windows().stream()
            .map(on -> new Coverage.Span(jvm.sinceStart(on.beginNs()), jvm.sinceStart(on.endNs())))
            .toList(),
        coverage.losses().stream()
            .map(
                lost ->
                    new Summary.Loss(
                        Text.lowerCamel(lost.cause()),
                        lost.count().isPresent() ? lost.count().getAsLong() : null))
            .toList(),
        coverage.notices(),
        unfinished.stream()
            .map(
                call ->
                    new Summary.InFlight(
                        call.name,
                        call.thread,
                        attribution.caller(call.origin),
                        jvm.sinceStart(call.beginNs)))
            .toList(),
        jvm.unreported().launches().stream()
            .map(
                group ->
                    new Summary.Unreported(
                        group.name(),
                        labels.ifShorter(group.name()),
                        group.thread(),
                        attribution.caller(group.origin()),
                        group.count()))
            .toList());
  }

  private Summary summary(Job job) {
    KernelLabels labels = job.kernelLabels();
    // This may take a pass and add a caveat, so it comes first.
    List<Summary.TracedProcess> processes =
        unfinishedCalls.entrySet().stream()
            .map(e -> describe(e.getKey(), e.getValue(), labels))
            .toList();
    return new Summary(
        job.simulated(),
        job.durationNs(),
        byPath.total(),
        job.caveats(),
        processes,
        devices,
        byPath.paths(),
        tracerCost.estimate(devices),
        byPath.callers(),
        byPath.tree(),
        byPath.kernels(labels),
        heaviestFirst(copies, Summarizer::copy, copy -> copy.time().totalNs()),
        heaviestFirst(
            new TreeMap<>(calls),
            (name, times) -> new Summary.Call(name, times.statistics()),
            call -> call.time().totalNs()),
        launchToStart.statistics(),
        byRange.ranges(byPath),
        byRange.externalIds(),
        heaviestFirst(
            samples,
            (key, count) ->
                new Summary.Samples(
                    key.kernel,
                    labels.ifShorter(key.kernel),
                    key.offsetBytes,
                    key.stallReason,
                    count),
            Summary.Samples::count));
  }

  private static Summary.Copy copy(CopyKey key, Copies copies) {
    Durations.Statistics time = copies.times.statistics();
    return new Summary.Copy(
        Text.lowerCamel(key.kind),
        key.direction == null ? null : Text.lowerCamel(key.direction),
        key.pageable,
        copies.bytes,
        time.totalNs() > 0 && copies.timedBytes > 0
            ? (double) copies.timedBytes / (double) time.totalNs()
            : null,
        time);
  }

  private static <K, V, R> List<R> heaviestFirst(
      Map<K, V> table, BiFunction<K, V, R> toRow, ToLongFunction<R> weight) {
    return table.entrySet().stream()
        .map(entry -> toRow.apply(entry.getKey(), entry.getValue()))
        .sorted(Comparator.comparingLong(weight).reversed())
        .toList();
  }
}
