package dev.hiptrace.replay;

import static dev.hiptrace.replay.Recording.MIB;
import static dev.hiptrace.replay.Recording.US;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hiptrace.trace.Direction;
import dev.hiptrace.trace.HostSample;
import dev.hiptrace.trace.encoding.Flag;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/**
 * Runs each command on a made-up trace, in a JVM of its own with one core and a 512 MB heap. Times
 * include the JVM's start. Arguments: a scratch folder, the millions of records, and optionally the
 * commands to run. {@code -Dhiptrace} names the launcher, and {@code -Dcounters=true} adds samples
 * of the GPUs' counters.
 */
public final class ReplayBenchmark {
  private static final int PATHS = 500;
  private static final int THREADS = 8;
  private static final int LAUNCHES_PER_STEP = 20;

  /**
   * The launches and two copies with their ops, an allocation, a free, a sync, a range, the span of
   * a context and a sample.
   */
  private static final int RECORDS_PER_STEP = 2 * (LAUNCHES_PER_STEP + 2) + 6;

  private static final List<String> COMMANDS =
      List.of(
          "summary TRACE",
          "summary --all TRACE",
          "summary --by request TRACE",
          "summary --by range TRACE",
          "findings TRACE",
          "memory TRACE",
          "report --output OUT TRACE",
          "diff TRACE TRACE",
          "doctor TRACE",
          "top TRACE",
          "metrics TRACE",
          "export --format collapsed --output OUT TRACE",
          "export --format collapsed --idle --output OUT TRACE",
          "replay --format jsonl TRACE",
          "replay TRACE",
          "export --format csv --output OUT TRACE",
          "export --format perfetto --output OUT TRACE",
          "export --format sqlite --output OUT TRACE",
          "export --format chronicle --output OUT TRACE");

  private ReplayBenchmark() {}

  public static void main(String[] args) throws Exception {
    Path scratch =
        Files.createTempDirectory(Files.createDirectories(Path.of(args[0])), "replay-benchmark");
    long steps = Math.ceilDiv(Long.parseLong(args[1]) * 1_000_000, RECORDS_PER_STEP);
    List<String> wanted = List.of(args).subList(2, args.length);
    try {
      record(scratch.resolve("trace"), steps);
      System.out.printf(
          "%,d records, %,d MB%n", steps * RECORDS_PER_STEP, size(scratch) / 1_000_000);
      System.out.println("  wall s   CPU s  M records/CPU s  file MB  command");
      for (String command : COMMANDS) {
        if (wanted.isEmpty() || wanted.stream().anyMatch(command::contains)) {
          run(command, scratch, steps * RECORDS_PER_STEP);
        }
      }
    } finally {
      delete(scratch);
    }
  }

  static void record(Path folder, long steps) throws IOException {
    Random random = new Random(1);
    try (Recording app = new Recording(folder).simulated()) {
      long[] paths = new long[PATHS];
      String[] kernels = new String[PATHS];
      for (int i = 0; i < PATHS; i++) {
        paths[i] =
            app.path(
                "app.Main.main:3",
                "app.Server.serve:40",
                "app.Model.forward:" + (10 + i / 25),
                "app.Layer" + i / 25 + ".apply:" + (1 + i % 25));
        kernels[i] = "_Z8kernel%02dPfS_i".formatted(i % 50);
      }
      for (long step = 0; step < steps; step++) {
        int thread = (int) (step % THREADS);
        long beginNs = app.now();
        app.thread(thread + 1, "worker-" + thread).stream(thread).device(thread % 2);
        app.trace.context("request", "r" + step);
        app.externalId(step).inRanges("request").at(paths[0]);
        long buffer = app.malloc(MIB * (1 + random.nextInt(64)));
        app.at(paths[1]).copy(Direction.HOST_TO_DEVICE, MIB, Flag.PINNED, true);
        for (int i = 0; i < LAUNCHES_PER_STEP; i++) {
          int site = 5 + random.nextInt(PATHS - 5);
          app.at(paths[site]).launch(kernels[site], US + random.nextInt(20_000));
          app.pass(random.nextInt(20_000));
        }
        app.at(paths[2]).copy(Direction.DEVICE_TO_HOST, MIB, Flag.PAGEABLE, false);
        app.at(paths[3]).sync();
        app.at(paths[4]).free(buffer);
        app.at(paths[random.nextInt(PATHS)]).spend(HostSample.State.RUNNING, 100 * US);
        app.inRanges().range("request", beginNs);
        app.trace.span(app.fields(beginNs, app.now() - beginNs));
        app.trace.context();
        if (Boolean.getBoolean("counters")) {
          app.counters(beginNs, app.now(), 100, 50, 10, 0, 40, 40);
        }
      }
    }
  }

  private static void run(String command, Path scratch, long records) throws Exception {
    Path output = scratch.resolve("output");
    String lastCore = Integer.toString(Runtime.getRuntime().availableProcessors() - 1);
    List<String> words =
        new ArrayList<>(List.of("taskset", "-c", lastCore, System.getProperty("hiptrace")));
    Map<String, Path> places = Map.of("TRACE", scratch.resolve("trace"), "OUT", output);
    Stream.of(command.split(" ", -1))
        .map(word -> places.getOrDefault(word, Path.of(word)).toString())
        .forEach(words::add);
    long startNs = System.nanoTime();
    double cpuBefore = childrensCpuSeconds();
    ProcessBuilder builder = new ProcessBuilder(words).redirectOutput(Redirect.DISCARD);
    builder.environment().put("HIPTRACE_JAVA_OPTS", "-Xmx512m");
    Process process = builder.start();
    String messages = new String(process.getErrorStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0) {
      throw new IllegalStateException(command + " failed: " + messages);
    }
    double cpuSeconds = childrensCpuSeconds() - cpuBefore;
    System.out.printf(
        "%8.1f %7.1f %16.2f %8.1f  %s%n",
        (double) (System.nanoTime() - startNs) / 1e9,
        cpuSeconds,
        (double) records / 1e6 / cpuSeconds,
        (double) size(output) / 1e6,
        command);
    delete(output);
  }

  /** Fields 16 and 17 of the process's stat file, in hundredths of a second. */
  private static double childrensCpuSeconds() throws IOException {
    String[] fields = Files.readString(Path.of("/proc/self/stat")).split(" ", -1);
    return (Double.parseDouble(fields[15]) + Double.parseDouble(fields[16])) / 100;
  }

  private static List<Path> files(Path root) throws IOException {
    if (!Files.exists(root)) {
      return List.of();
    }
    try (Stream<Path> files = Files.walk(root)) {
      return files.toList();
    }
  }

  private static long size(Path root) throws IOException {
    return files(root).stream().mapToLong(file -> file.toFile().length()).sum();
  }

  private static void delete(Path root) throws IOException {
    for (Path file : files(root).reversed()) {
      Files.delete(file);
    }
  }
}
