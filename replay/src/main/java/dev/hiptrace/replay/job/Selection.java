package dev.hiptrace.replay.job;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.hiptrace.replay.text.KernelGist;
import dev.hiptrace.replay.text.KernelLabels;
import dev.hiptrace.replay.text.KernelNames;
import dev.hiptrace.replay.text.RangeNames;
import dev.hiptrace.replay.text.Text;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.ContextSpan;
import dev.hiptrace.trace.CounterSample;
import dev.hiptrace.trace.Frame;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.HostSample;
import dev.hiptrace.trace.JavaPath;
import dev.hiptrace.trace.Migration;
import dev.hiptrace.trace.ThreadRecord;
import dev.hiptrace.trace.TimedRange;
import dev.hiptrace.trace.TimedRecord;
import dev.hiptrace.trace.TraceRecord;
import dev.hiptrace.trace.UnfinishedCall;
import dev.hiptrace.trace.Window;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The records of one JVM that pass a {@link Filter}. Windows, losses and notices always do. What
 * belongs to no thread, such as a GC pause, is narrowed by time and device alone.
 */
public final class Selection {
  private final Filter filter;
  private final boolean everything;
  private final long fromNs;
  private final long toNs;
  private final Predicate<ThreadRecord> wanted;

  Selection(Filter filter, Jvm jvm) {
    this.filter = filter;
    everything = filter.isEmpty();
    fromNs = filter.fromNs() < 0 ? Long.MIN_VALUE : jvm.onOwnClock(filter.fromNs());
    toNs = filter.toNs() == Long.MAX_VALUE ? Long.MAX_VALUE : jvm.onOwnClock(filter.toNs());
    List<Predicate<ThreadRecord>> tests = new ArrayList<>();
    if (!filter.threads.isEmpty()) {
      tests.add(onThread(filter.threads));
    }
    if (!filter.kernels.isEmpty()) {
      tests.add(ofKernel(filter.kernels, jvm));
    }
    if (!filter.ranges.isEmpty()) {
      tests.add(insideRange(filter.ranges, jvm.attribution()));
    }
    filter.tags.stream()
        .collect(
            groupingBy(
                tag -> tag.key().toLowerCase(Locale.ROOT), mapping(Filter.Tag::value, toList())))
        .forEach((key, values) -> tests.add(underContext(key, values)));
    if (filter.only != null) {
      tests.add(filter.only);
    }
    wanted = tests.stream().reduce(Predicate::and).orElse(unused -> true);
  }

  /** On the trace's own clock; {@link Long#MIN_VALUE} without {@code --from}. */
  public long fromNs() {
    return fromNs;
  }

  /** On the trace's own clock; {@link Long#MAX_VALUE} without {@code --to}. */
  public long toNs() {
    return toNs;
  }

  /** Whether the record passes, and began in the selected time. Totals count these. */
  public boolean includes(TraceRecord record) {
    return everything
        || (overlaps(record)
            && !(record instanceof ThreadRecord caused && caused.beginNs() < fromNs));
  }

  /** Like {@link #includes}, but also for what was already running at {@code --from}. */
  public boolean overlaps(TraceRecord record) {
    if (everything || !(record instanceof TimedRecord timed) || record instanceof Window) {
      return true;
    }
    boolean isOver =
        timed.beginNs() < fromNs
            && Records.endNs(timed) <= fromNs
            && !(record instanceof UnfinishedCall);
    return !isOver && timed.beginNs() < toNs && includesAtAnyTime(timed);
  }

  /** Whether the record passes all filters but {@code --from} and {@code --to}. */
  public boolean includesAtAnyTime(TimedRecord record) {
    return everything
        || ((filter.devices.isEmpty() || isOnDevice(record))
            && (!(record instanceof ThreadRecord caused) || wanted.test(caused)));
  }

  private boolean isOnDevice(TimedRecord record) {
    if (record instanceof ApiCall call) {
      return filter.includesDevice(call.device().orElse(-1));
    }
    if (record instanceof GpuOp op) {
      return filter.includesDevice(op.device().orElse(-1));
    }
    if (record instanceof CounterSample counters) {
      return filter.includesDevice(counters.device().orElse(-1));
    }
    if (record instanceof Migration migration) {
      return filter.includesDevice(migration.device().orElse(-1));
    }
    // What the host did may explain the idle time of any device.
    return record instanceof HostSample
        || record instanceof ContextSpan
        || !(record instanceof ThreadRecord);
  }

  private static Predicate<ThreadRecord> onThread(List<String> threads) {
    Predicate<String> names = new NamePatterns(threads);
    return record ->
        record.thread().filter(names).isPresent() || threads.contains("" + record.threadId());
  }

  private static Predicate<ThreadRecord> underContext(String key, List<String> values) {
    Predicate<String> wanted = new NamePatterns(values);
    return record -> {
      for (Map.Entry<String, String> tag : record.context().entrySet()) {
        if (tag.getKey().equalsIgnoreCase(key) && wanted.test(tag.getValue())) {
          return true;
        }
      }
      return false;
    };
  }

  private static Predicate<ThreadRecord> ofKernel(List<String> kernels, Jvm jvm) {
    // What a short name has in brackets depends on the job's other kernels.
    KernelLabels labels =
        kernels.stream().anyMatch(pattern -> pattern.contains(" ["))
            ? jvm.learnKernelLabels()
            : KernelLabels.IN_FULL;
    Predicate<String> symbols = new NamePatterns(kernels, one -> kernelSpellings(one, labels));
    return record -> Records.kernelOf(record).filter(symbols).isPresent();
  }

  private static Predicate<ThreadRecord> insideRange(List<String> ranges, Attribution attribution) {
    Predicate<String> range = new NamePatterns(ranges, Selection::rangeSpellings);
    Predicate<String> method = new NamePatterns(ranges, Selection::methodSpellings);
    Map<JavaPath, Boolean> paths = new HashMap<>();
    Function<JavaPath, Boolean> hasMethod =
        path -> path.frames().stream().map(Frame::method).anyMatch(method);
    Predicate<@Nullable JavaPath> leadsThrough =
        path -> path != null && paths.computeIfAbsent(path, hasMethod);
    return record ->
        record.ranges().stream().anyMatch(range)
            || leadsThrough.test(record.path().orElse(null))
            || leadsThrough.test(attribution.originOf(record).capturePath())
            || (record instanceof TimedRange own
                && (own.automatic() ? method : range).test(own.name()));
  }

  private static List<String> kernelSpellings(String symbol, KernelLabels labels) {
    String name = KernelNames.demangle(symbol);
    return List.of(symbol, name, KernelNames.bare(name), KernelGist.of(name), labels.of(name));
  }

  /** Any other stem has stars, and so matches its names as a pattern. */
  private static List<String> rangeSpellings(String name) {
    return RangeNames.isOperator(name) ? List.of(name, RangeNames.stem(name)) : List.of(name);
  }

  private static List<String> methodSpellings(String method) {
    return List.of(
        method, Text.withoutPackage(method), method.substring(method.lastIndexOf('.') + 1));
  }
}
