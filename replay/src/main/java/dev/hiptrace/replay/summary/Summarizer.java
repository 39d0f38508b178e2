package dev.hiptrace.replay.summary;

import dev.hiptrace.replay.job.Attribution;
import dev.hiptrace.replay.job.Coverage;
import dev.hiptrace.replay.job.Gpus;
import dev.hiptrace.replay.job.Job;
import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.job.Origin;
import dev.hiptrace.replay.job.ProcessFacts;
import dev.hiptrace.replay.job.Records;
import dev.hiptrace.replay.job.Selection;
import dev.hiptrace.replay.measure.Durations;
import dev.hiptrace.replay.measure.Occupancy;
import dev.hiptrace.replay.measure.Resources;
import dev.hiptrace.replay.text.KernelLabels;
import dev.hiptrace.replay.text.KernelNames;
import dev.hiptrace.replay.text.Text;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.CounterSample;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.HostSample;
import dev.hiptrace.trace.Migration;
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
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Adds up a job's records in memory that does not grow with their number. It takes one pass, two
 * more for samples of the host, and another for those of a GPU's counters.
 */
public final class Summarizer {
  private static final int MAX_SAMPLE_ROWS = 200_000;

  /** Up to this many records, the passes for the host's samples take seconds. */
  private static final long MAX_RECORDS_READ_AGAIN = 20_000_000;

  private record SampleKey(String kernel, long offsetBytes, String stallReason) {}

  private record Unfinished(String name, String thread, Origin origin, long beginNs) {}

  /** What is kept of each JVM until all have been read. */
  private record Read(
      Jvm jvm, Summary.Cost cost, List<DeviceUse> devices, List<Unfinished> unfinished) {}

  /**
   * Adds a call or an op to one table. Behind an interface, each is compiled by itself; inlined
   * into one method they outgrow the JIT's limits, and take a third longer.
   */
  private interface Counter {
    void add(ThreadRecord work, long durationNs);
  }

  private final Durations.Budget budget = new Durations.Budget();
  private final ByPath byPath = new ByPath(budget);
  private final TracerCost tracerCost = new TracerCost();
  private final ByRange byRange = new ByRange();
  private final Map<String, Durations> calls = new HashMap<>();
  private final ByCopy byCopy = new ByCopy(budget);
  private final Map<SampleKey, Long> samples = new LinkedHashMap<>();
  private final Durations launchToStart = new Durations(budget);
  private final ByGpu byGpu;
  private final CounterJoin counterJoin;
  private final ByHostStack byHostStack = new ByHostStack();
  private final boolean explainsIdle;
  private boolean samplesLeftOut;

  /** Of the JVM that is being read. */
  private boolean hasHostSamples;

  private Summarizer(Gpus gpus, boolean explainsIdle) {
    this.explainsIdle = explainsIdle;
    byGpu = new ByGpu(gpus);
    counterJoin = new CounterJoin(gpus);
  }

  public static Summary summarize(Job job) {
    return summarize(job, MAX_RECORDS_READ_AGAIN);
  }

  /** Leaves out idle time by stack and time on locks if the job has more records than this. */
  public static Summary summarize(Job job, long maxRecordsReadAgain) {
    List<Jvm> jvms = job.jvms();
    long records = jvms.stream().mapToLong(jvm -> jvm.trace().approximateRecords()).sum();
    Summarizer summarizer = new Summarizer(new Gpus(jvms), records < maxRecordsReadAgain);
    List<Read> read = new ArrayList<>();
    for (Jvm jvm : jvms.stream().sorted(summarizer.byGpu.readingOrder()).toList()) {
      read.add(summarizer.read(jvm));
    }
    read.sort(Comparator.comparingInt(each -> each.jvm.number()));
    summarizer.counterJoin.readOps(jvms, summarizer.byPath.longestKernels(CounterFit.MAX_KERNELS));
    return summarizer.summary(job, read);
  }

  private Read read(Jvm jvm) {
    ByDevice byDevice = new ByDevice(jvm, byGpu);
    hasHostSamples = false;
    Read read = addUp(jvm, byDevice);
    if (hasHostSamples && explainsIdle) {
      byHostStack.add(jvm, byDevice.timesOfAllOps());
    }
    samplesLeftOut |= hasHostSamples && !explainsIdle;
    return read;
  }

  private Read addUp(Jvm jvm, ByDevice byDevice) {
    Selection selection = jvm.selection();
    Occupancy occupancy = new Occupancy(jvm);
    Resources resources = new Resources(byDevice);
    Attribution attribution = jvm.attribution();
    Counter[] counters = {
      (work, durationNs) -> byPath.add(work, attribution.originOf(work), durationNs, occupancy),
      (work, unused) -> tracerCost.add(work),
      byRange::add,
      this::addByName
    };
    List<Unfinished> unfinished = new ArrayList<>();
    jvm.read(
        record -> {
          if (record instanceof ApiCall call) {
            resources.add(call);
            if (selection.includes(call)) {
              count(call, counters);
            }
          } else if (record instanceof GpuOp op) {
            byDevice.add(op);
            if (Records.isWork(op) && selection.includes(op)) {
              count(op, counters);
            }
          } else if (record instanceof TimedRange range && selection.includes(range)) {
            byRange.add(range, jvm.trace().startNs(), jvm.trace().endNs());
          } else if (record instanceof PcSample sample && selection.includes(sample)) {
            add(sample);
          } else if (record instanceof HostSample) {
            hasHostSamples = true;
          } else if (record instanceof CounterSample sample) {
            counterJoin.add(jvm, sample);
          } else if (record instanceof Migration migration && passes(migration, jvm)) {
            byCopy.add(migration);
          } else if (record instanceof UnfinishedCall call) {
            unfinished.add(
                new Unfinished(
                    call.name(), Records.threadName(call), Origin.ofCall(call), call.beginNs()));
          }
        });
    resources.finish(jvm.coverage());
    tracerCost.resolve(jvm.coverage());
    List<DeviceUse> devices = byDevice.finish();
    byGpu.add(jvm, devices);
    return new Read(jvm, byPath.resolve(attribution), devices, unfinished);
  }

  /** A migration has no thread or kernel, so no filter for those keeps it. */
  private static boolean passes(Migration migration, Jvm jvm) {
    return jvm.filter().keepsWholeDevices() && jvm.selection().includes(migration);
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
      byCopy.add(op, durationNs);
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

  private static Summary.TracedProcess describe(Read read, KernelLabels labels, long startNs) {
    Jvm jvm = read.jvm;
    Coverage coverage = jvm.coverage();
    Attribution attribution = jvm.attribution();
    return new Summary.TracedProcess(
        jvm.label(),
        jvm.trace().pid(),
        jvm.host(),
        Text.lowerCamel(jvm.trace().state()),
        ProcessFacts.headline(jvm),
        read.cost,
        gpuWork(read, startNs),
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
        read.unfinished.stream()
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

  private static Coverage.@Nullable Span gpuWork(Read read, long startNs) {
    return read.devices.stream()
        .filter(DeviceUse::hasTimedOps)
        .map(use -> new Coverage.Span(use.firstNs() - startNs, use.lastNs() - startNs))
        .reduce(
            (one, other) ->
                new Coverage.Span(
                    Math.min(one.beginNs(), other.beginNs()), Math.max(one.endNs(), other.endNs())))
        .orElse(null);
  }

  private Summary summary(Job job, List<Read> read) {
    KernelLabels labels = job.kernelLabels();
    // This may take a pass and add a caveat, so it comes first.
    List<Summary.TracedProcess> processes =
        read.stream().map(each -> describe(each, labels, job.startNs())).toList();
    List<Summary.Device> devices = byGpu.rows();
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
        byPath.kernels(labels, counterJoin.limits()),
        byHostStack.idle(),
        byHostStack.locks(),
        samplesLeftOut,
        byCopy.rows(),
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

  private static <K, V, R> List<R> heaviestFirst(
      Map<K, V> table, BiFunction<K, V, R> toRow, ToLongFunction<R> weight) {
    return table.entrySet().stream()
        .map(entry -> toRow.apply(entry.getKey(), entry.getValue()))
        .sorted(Comparator.comparingLong(weight).reversed())
        .toList();
  }
}
