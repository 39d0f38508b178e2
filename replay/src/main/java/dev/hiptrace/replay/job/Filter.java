package dev.hiptrace.replay.job;

import static java.util.stream.Collectors.joining;

import dev.hiptrace.replay.terminal.Failure;
import dev.hiptrace.replay.text.KernelGist;
import dev.hiptrace.replay.text.KernelLabels;
import dev.hiptrace.replay.text.KernelNames;
import dev.hiptrace.replay.text.RangeNames;
import dev.hiptrace.replay.text.Text;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.Frame;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.JavaPath;
import dev.hiptrace.trace.ThreadRecord;
import dev.hiptrace.trace.TimedRange;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.WeakHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The options that narrow an analysis. A record must pass all that are given. */
public final class Filter {
  @Option(
      names = "--from",
      paramLabel = "TIME",
      converter = Time.class,
      description = "Only what began this long after the start or later, as in 1.5s or 200ms.")
  private long fromNs = Long.MIN_VALUE;

  @Option(
      names = "--to",
      paramLabel = "TIME",
      converter = Time.class,
      description = "Only what began before this time.")
  private long toNs = Long.MAX_VALUE;

  @Option(names = "--process", paramLabel = "PID", description = "A pid, a host, or PID@HOST.")
  private List<String> processes = new ArrayList<>();

  @Option(names = "--thread", paramLabel = "NAME", description = "A thread's name or id.")
  private List<String> threads = new ArrayList<>();

  @Option(
      names = "--device",
      paramLabel = "N",
      split = "\\s*,\\s*",
      splitSynopsisLabel = ",",
      description = "A device's ordinal.")
  private List<Integer> devices = new ArrayList<>();

  @Option(
      names = "--range",
      paramLabel = "NAME",
      description = "Only what happened inside this range or Java method.")
  private List<String> ranges = new ArrayList<>();

  @Option(
      names = "--kernel",
      paramLabel = "NAME",
      description = "Only this kernel and its launches. In any name, * stands for any text.")
  private List<String> kernels = new ArrayList<>();

  static final class Time implements ITypeConverter<Long> {
    private static final Pattern FORM = Pattern.compile("(\\d+\\.?\\d*|\\.\\d+)\\s*(\\p{L}*)");

    @Override
    public Long convert(String text) {
      Matcher time = FORM.matcher(text.strip().toLowerCase(Locale.ROOT));
      if (!time.matches()) {
        throw invalid(text);
      }
      double amount = Double.parseDouble(time.group(1));
      double unitNs =
          switch (time.group(2)) {
            case "ns" -> 1;
            case "us", "µs", "μs" -> 1e3;
            case "ms" -> 1e6;
            case "s", "sec" -> 1e9;
            case "m", "min" -> 60e9;
            case "h" -> 3600e9;
            default -> {
              if (amount != 0) {
                throw invalid(text);
              }
              yield 0;
            }
          };
      return Math.round(amount * unitNs);
    }

    private static TypeConversionException invalid(String text) {
      return new TypeConversionException(
          "'" + text + "' is not a time; give a number and ns, us, ms, s, min or h, as in 1.5s");
    }
  }

  /** The JVMs to read. */
  public List<Jvm> select(Job job) {
    if (fromNs >= toNs) {
      throw new Failure(Failure.BAD_USAGE, "--from must come before --to");
    }
    Predicate<String> wanted = matcher(processes, List::of);
    List<Jvm> selected =
        job.jvms().stream()
            .filter(jvm -> processes.isEmpty() || namesOf(jvm).stream().anyMatch(wanted))
            .toList();
    if (selected.isEmpty()) {
      String labels = job.jvms().stream().map(Jvm::label).collect(joining(", "));
      throw new Failure(Failure.BAD_USAGE, "no such process; the traces are of " + labels);
    }
    return selected;
  }

  private static List<String> namesOf(Jvm jvm) {
    String pid = Long.toString(jvm.trace().pid());
    return List.of(pid, jvm.host(), pid + "@" + jvm.host(), jvm.label());
  }

  public boolean isEmpty() {
    return keepsWholeDevices() && devices.isEmpty() && fromNs < 0 && toNs == Long.MAX_VALUE;
  }

  /** Whether all ops of a device pass or none, so that time without them is idle time. */
  public boolean keepsWholeDevices() {
    return threads.isEmpty() && ranges.isEmpty() && kernels.isEmpty();
  }

  public boolean includesDevice(int ordinal) {
    return devices.isEmpty() || devices.contains(ordinal);
  }

  /** Since the job's start. */
  public long fromNs() {
    return fromNs;
  }

  public long toNs() {
    return toNs;
  }

  public Predicate<ThreadRecord> forRecordsOf(Jvm jvm) {
    List<Predicate<ThreadRecord>> tests = new ArrayList<>();
    if (fromNs >= 0 || toNs < Long.MAX_VALUE) {
      tests.add(r -> jvm.sinceStart(r.beginNs()) >= fromNs && jvm.sinceStart(r.beginNs()) < toNs);
    }
    if (!threads.isEmpty()) {
      Predicate<String> wanted = matcher(threads, List::of);
      tests.add(r -> r.thread().filter(wanted).isPresent() || threads.contains("" + r.threadId()));
    }
    if (!devices.isEmpty()) {
      tests.add(record -> devices.contains(deviceOf(record).orElse(-1)));
    }
    if (!kernels.isEmpty()) {
      // What a short name has in brackets depends on the job's other kernels.
      KernelLabels labels =
          kernels.stream().anyMatch(pattern -> pattern.contains(" ["))
              ? jvm.learnKernelLabels()
              : KernelLabels.IN_FULL;
      Predicate<String> wanted = matcher(kernels, symbol -> kernelSpellings(symbol, labels));
      tests.add(record -> Records.kernelOf(record).filter(wanted).isPresent());
    }
    if (!ranges.isEmpty()) {
      tests.add(insideRange(jvm.attribution()));
    }
    return tests.stream().reduce(Predicate::and).orElse(unused -> true);
  }

  private Predicate<ThreadRecord> insideRange(Attribution attribution) {
    Predicate<String> range = matcher(ranges, Filter::rangeSpellings);
    Predicate<String> method = matcher(ranges, Filter::methodSpellings);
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

  private static OptionalInt deviceOf(ThreadRecord record) {
    if (record instanceof ApiCall call) {
      return call.device();
    }
    return record instanceof GpuOp op ? op.device() : OptionalInt.empty();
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

  /** Matches whole names in any letter case, and remembers its answers: names repeat. */
  private static Predicate<String> matcher(
      List<String> patterns, Function<String, List<String>> spellings) {
    String regex =
        patterns.stream()
            .map(
                pattern ->
                    Stream.of(pattern.strip().split("\\*+", -1))
                        .map(Pattern::quote)
                        .collect(joining(".*")))
            .collect(joining("|"));
    Predicate<String> matches =
        Pattern.compile(regex, Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE | Pattern.DOTALL)
            .asMatchPredicate();
    Map<String, Boolean> answers = new WeakHashMap<>();
    return name ->
        answers.computeIfAbsent(
            name, unused -> spellings.apply(name).stream().map(String::strip).anyMatch(matches));
  }
}
