package dev.hiptrace.it.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.it.harness.App;
import dev.hiptrace.it.harness.Build;
import dev.hiptrace.it.harness.Running;
import java.io.BufferedReader;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** Runs {@code hiptrace top} into a pipe, beside a JVM that makes a million calls a second. */
final class TopRate {
  private static final int CALLS_PER_SECOND = 1_000_000;
  private static final int SECONDS = Integer.getInteger("top.seconds", 60);

  /** Both JVMs start in the first views, and the last ones are cut by the end. */
  private static final int EDGE_VIEWS = 4;

  private final List<Double> delays = new ArrayList<>();
  private final List<Double> calls = new ArrayList<>();
  private Duration cpu = Duration.ZERO;

  private TopRate() {}

  static void measure() throws IOException {
    try (Scratch scratch = Scratch.create();
        Running app =
            App.of(scratch.folder(), PacedLoop.class, CALLS_PER_SECOND, SECONDS).start()) {
      while (!hasQueue(scratch.folder())) {
        LockSupport.parkNanos(100_000_000);
      }
      TopRate rate = new TopRate();
      rate.read(
          new ProcessBuilder(Build.DIST + "/bin/hiptrace", "top", scratch.folder().toString())
              .redirectError(Redirect.INHERIT)
              .start());
      rate.print(Scratch.numbers(app.await())[0]);
    }
  }

  private static boolean hasQueue(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.anyMatch(file -> file.toString().endsWith(".cq4"));
    }
  }

  private void read(Process top) throws IOException {
    try (BufferedReader lines = top.inputReader(UTF_8)) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        if (line.contains(", for 1.00 s: ")) {
          LocalTime end = LocalTime.parse(line.substring(0, line.indexOf(' '))).plusSeconds(1);
          delays.add(
              (double) Duration.between(end, LocalTime.now(ZoneOffset.UTC)).toMillis() / 1000);
          cpu = top.info().totalCpuDuration().orElse(cpu);
        } else if (line.endsWith("Process  GPU")) {
          calls.add(Double.valueOf(lines.readLine().strip().split(" +", -1)[2].replace(",", "")));
        }
      }
    }
  }

  private void print(double callsMade) {
    assertThat(calls.removeLast()).as("calls in top's totals").isEqualTo(callsMade);
    steady(calls.stream().map(count -> count / 1e6).toList())
        .print("million calls in each of top's views (target 1)");
    steady(delays).print("seconds from the end of a second to its view (1 by design)");
    System.out.printf(
        "top showed %d seconds, counted every call, and used %.2f of a core, with its start%n",
        delays.size(), (double) cpu.toMillis() / 1000 / delays.size());
  }

  private static Sample steady(List<Double> values) {
    return new Sample(
        values.subList(EDGE_VIEWS, values.size() - EDGE_VIEWS).stream()
            .mapToDouble(value -> value)
            .toArray());
  }
}
