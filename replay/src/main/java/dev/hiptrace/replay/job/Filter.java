package dev.hiptrace.replay.job;

import static java.util.stream.Collectors.joining;

import dev.hiptrace.replay.terminal.Failure;
import dev.hiptrace.replay.text.Units;
import dev.hiptrace.trace.ThreadRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The options that narrow an analysis. A {@link Selection} applies them to a JVM's records. */
public final class Filter {
  @Option(
      names = "--from",
      paramLabel = "TIME",
      converter = TimeConverter.class,
      description = "Only what began this long after the start or later, as in 1.5s or 200ms.")
  private long fromNs = Long.MIN_VALUE;

  @Option(
      names = "--to",
      paramLabel = "TIME",
      converter = TimeConverter.class,
      description = "Only what began before this time.")
  private long toNs = Long.MAX_VALUE;

  @Option(names = "--process", paramLabel = "PID", description = "A pid, a host, or PID@HOST.")
  private List<String> processes = new ArrayList<>();

  @Option(names = "--thread", paramLabel = "NAME", description = "A thread's name or id.")
  List<String> threads = new ArrayList<>();

  @Option(
      names = "--device",
      paramLabel = "N",
      split = "\\s*,\\s*",
      splitSynopsisLabel = ",",
      description = "A device's ordinal.")
  List<Integer> devices = new ArrayList<>();

  @Option(
      names = "--range",
      paramLabel = "NAME",
      description = "Only what happened inside this range or Java method.")
  List<String> ranges = new ArrayList<>();

  @Option(
      names = "--kernel",
      paramLabel = "NAME",
      description = "Only this kernel and its launches. In any name, * stands for any text.")
  List<String> kernels = new ArrayList<>();

  @Option(
      names = "--context",
      paramLabel = "KEY=VALUE",
      converter = Tag.Converter.class,
      description = "Only what happened under this context, such as one request or task.")
  List<Tag> tags = new ArrayList<>();

  @Nullable Predicate<ThreadRecord> only;

  /** A context's key, and a pattern for its value. */
  record Tag(String key, String value) {
    static final class Converter implements ITypeConverter<Tag> {
      @Override
      public Tag convert(String text) {
        int equals = text.indexOf('=');
        if (equals < 0 || text.substring(0, equals).isBlank()) {
          throw new TypeConversionException(
              "'" + text + "' is not KEY=VALUE, such as request=42; KEY=* takes any value");
        }
        return new Tag(text.substring(0, equals).strip(), text.substring(equals + 1).strip());
      }
    }
  }

  /**
   * A filter for use from code, with times since the job's start.
   *
   * @param only narrows threads' records as {@code --thread} does
   */
  public static Filter of(long fromNs, long toNs, @Nullable Predicate<ThreadRecord> only) {
    Filter filter = new Filter();
    filter.fromNs = fromNs;
    filter.toNs = toNs;
    filter.only = only;
    return filter;
  }

  /** The JVMs to read. */
  List<Jvm> select(Job job) {
    if (fromNs >= toNs) {
      throw new Failure(Failure.BAD_USAGE, "--from must come before --to");
    }
    List<Jvm> selected = job.jvms().stream().filter(this::includes).toList();
    if (selected.isEmpty()) {
      throw new Failure(
          Failure.BAD_USAGE,
          "no such process; the traces are of " + Caveats.labels(job.jvms(), 20));
    }
    return selected;
  }

  boolean includes(Jvm jvm) {
    return processes.isEmpty() || namesOf(jvm).stream().anyMatch(new NamePatterns(processes));
  }

  private static List<String> namesOf(Jvm jvm) {
    String pid = Long.toString(jvm.trace().pid());
    return List.of(pid, jvm.host(), pid + "@" + jvm.host(), jvm.label());
  }

  /** Whether all records of the selected JVMs pass. */
  public boolean isEmpty() {
    return keepsWholeDevices() && devices.isEmpty() && fromNs < 0 && toNs == Long.MAX_VALUE;
  }

  /** Whether all ops of a device pass or none, so that time without them is idle time. */
  public boolean keepsWholeDevices() {
    return threads.isEmpty()
        && ranges.isEmpty()
        && kernels.isEmpty()
        && tags.isEmpty()
        && only == null;
  }

  public boolean namesKernels() {
    return !kernels.isEmpty();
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

  /** Keeps a part from being taken for the whole. */
  public Optional<String> caveat() {
    List<String> given = new ArrayList<>();
    if (fromNs >= 0) {
      given.add("--from " + exactly(fromNs));
    }
    if (toNs < Long.MAX_VALUE) {
      given.add("--to " + exactly(toNs));
    }
    processes.forEach(name -> given.add("--process " + name));
    threads.forEach(name -> given.add("--thread " + name));
    if (!devices.isEmpty()) {
      given.add(devices.stream().map(String::valueOf).collect(joining(",", "--device ", "")));
    }
    ranges.forEach(name -> given.add("--range " + name));
    kernels.forEach(name -> given.add("--kernel " + name));
    tags.forEach(tag -> given.add("--context " + tag.key + "=" + tag.value));
    return given.isEmpty()
        ? Optional.empty()
        : Optional.of("Filtered: this is only what passes " + String.join(" ", given) + ".");
  }

  private static String exactly(long timeNs) {
    return Units.seconds(timeNs).replaceFirst("\\.?0*$", "") + "s";
  }
}
