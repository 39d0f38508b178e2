package dev.hiptrace.it.cuda;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.IntStream;

/**
 * The agent's cost on an NVIDIA GPU. Each round starts a JVM for each set-up, and they take turns.
 * The arguments are the number of rounds and any of launch, always-on, blas and threads.
 */
final class GpuBenchmark {
  private static final String FOUR_CORES = "0-3";
  private static final int PERIOD_MS = 10_000;

  /** In the warm-up clocks ramp up, and the agent spends the walks that it saved up while idle. */
  private record Loop(String name, int count, String warmUp) {
    String label() {
      return name.equals("threads") ? name + ":" + count : name;
    }

    double stepNs(Contender contender) throws IOException {
      contender.ask(warmUp);
      // Any ten seconds hold one whole window, and only the preset needs that long.
      boolean isShort = count == PERIOD_MS && contender.name.equals("untraced");
      return contender.ask(name + " " + (isShort ? count / 5 : count));
    }
  }

  /** Nanoseconds by loop and set-up, one figure a round. */
  private final Map<String, List<Double>> results = new LinkedHashMap<>();

  /** By set-up, at the end of each round. */
  private final Map<String, List<Double>> residentMb = new LinkedHashMap<>();

  private int round;

  public static void main(String[] arguments) throws IOException, InterruptedException {
    int rounds = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 7;
    List<String> parts =
        arguments.length > 1
            ? List.of(arguments).subList(1, arguments.length)
            : List.of("launch", "always-on", "blas", "threads");
    for (String part : parts) {
      GpuBenchmark benchmark = new GpuBenchmark();
      for (; benchmark.round < rounds; benchmark.round++) {
        benchmark.measure(part);
        System.out.println(
            part + ", round " + (benchmark.round + 1) + ": " + benchmark.lastRound());
      }
      benchmark.print(part);
    }
  }

  private List<String> lastRound() {
    return results.entrySet().stream()
        .map(row -> row.getKey() + " " + Math.round(row.getValue().getLast()))
        .toList();
  }

  private void measure(String part) throws IOException, InterruptedException {
    switch (part) {
      case "launch" ->
          compete(
              FOUR_CORES,
              List.of("untraced", "floor", "callbacks", "nsys", "hiptrace"),
              List.of(new Loop("burst", 1, "trip 30"), new Loop("trip", 40, "trip 1")),
              7);
      case "blas" ->
          compete(
              FOUR_CORES,
              List.of("untraced", "floor", "hiptrace"),
              List.of(new Loop("blas", 100, "blas 1")),
              5);
      case "always-on" ->
          compete(
              FOUR_CORES,
              List.of("untraced", "always-on"),
              List.of(new Loop("burst", PERIOD_MS, "trip 100")),
              1);
      case "threads" ->
          compete(
              "0-" + (Runtime.getRuntime().availableProcessors() - 1),
              List.of("untraced", "callbacks", "hiptrace"),
              List.of(new Loop("threads", 1, "threads 1"), new Loop("threads", 8, "threads 1")),
              3);
      default -> throw new IllegalArgumentException("no part is named " + part);
    }
  }

  /** The host's speed drifts within seconds, so the turns are short, and a round has several. */
  private void compete(String cores, List<String> names, List<Loop> loops, int turns)
      throws IOException, InterruptedException {
    List<Contender> contenders = new ArrayList<>();
    for (String name : names) {
      contenders.add(new Contender(name, cores));
    }
    Collections.rotate(contenders, round);
    for (Contender contender : contenders) {
      for (Loop loop : loops) {
        contender.ask(loop.name + " " + (loop.name.equals("threads") ? loop.count : 500));
      }
    }
    // The agent starts its queue 1.5 s into a trace, once.
    Thread.sleep(1500);
    Map<String, List<Double>> stepsNs = new LinkedHashMap<>();
    for (int turn = 0; turn < turns; turn++) {
      for (Contender contender : contenders) {
        for (Loop loop : loops) {
          stepsNs
              .computeIfAbsent(loop.label() + " " + contender.name, _ -> new ArrayList<>())
              .add(loop.stepNs(contender));
        }
      }
    }
    stepsNs.forEach(
        (name, all) -> results.computeIfAbsent(name, _ -> new ArrayList<>()).add(median(all)));
    contenders.parallelStream().forEach(GpuBenchmark::end);
    for (Contender contender : contenders) {
      residentMb.computeIfAbsent(contender.name, _ -> new ArrayList<>()).add(contender.residentMb);
    }
  }

  private static void end(Contender contender) {
    try {
      contender.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void print(String part) {
    System.out.printf(
        "%n%s: median (least to most) of %d rounds; the traces' counts are right%n", part, round);
    results.forEach((name, stepsNs) -> row(name + ", ns", stepsNs));
    switch (part) {
      case "launch" -> {
        for (String loop : List.of("burst", "trip")) {
          for (String name : List.of("floor", "callbacks", "nsys", "hiptrace")) {
            row(loop + " " + name + ", added ns", added(loop, name));
          }
          row(
              loop + " added, hiptrace / nsys",
              divide(added(loop, "hiptrace"), added(loop, "nsys")));
        }
        for (String name : List.of("floor", "nsys", "hiptrace")) {
          row(
              name + ", added resident MB",
              subtract(residentMb.get(name), residentMb.get("untraced")));
        }
      }
      case "threads" -> {
        for (String name : List.of("callbacks", "hiptrace")) {
          row(
              name + " added, 8 threads / 1",
              divide(added("threads:8", name), added("threads:1", name)));
        }
      }
      case "blas" -> {
        row("floor / untraced", divide(results.get("blas floor"), results.get("blas untraced")));
        row(
            "hiptrace / untraced",
            divide(results.get("blas hiptrace"), results.get("blas untraced")));
      }
      default ->
          row(
              "always-on / untraced",
              divide(results.get("burst always-on"), results.get("burst untraced")));
    }
  }

  private List<Double> added(String loop, String name) {
    return subtract(results.get(loop + " " + name), results.get(loop + " untraced"));
  }

  private static List<Double> subtract(List<Double> first, List<Double> second) {
    return byRound(first, second, (a, b) -> a - b);
  }

  private static List<Double> divide(List<Double> first, List<Double> second) {
    return byRound(first, second, (a, b) -> a / b);
  }

  private static List<Double> byRound(
      List<Double> first, List<Double> second, DoubleBinaryOperator operator) {
    return IntStream.range(0, first.size())
        .mapToObj(i -> operator.applyAsDouble(first.get(i), second.get(i)))
        .toList();
  }

  private static double median(List<Double> values) {
    return values.stream().sorted().toList().get(values.size() / 2);
  }

  private static void row(String name, List<Double> values) {
    String number = name.contains("/") ? "%.3f" : "%.0f";
    String format = "  %-36s " + number + " (" + number + " to " + number + ")%n";
    System.out.printf(
        Locale.ROOT,
        format,
        name,
        median(values),
        Collections.min(values),
        Collections.max(values));
  }
}
