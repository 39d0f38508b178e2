package dev.hiptrace.it.cuda;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.IntStream;

/**
 * The agent's cost on an NVIDIA GPU. Each round starts a JVM for each set-up, and they take turns.
 * The arguments are the number of rounds and any of launch, always-on, blas and threads.
 */
final class GpuBenchmark {
  private static final String FOUR_CORES = "0-3";
  private static final int PERIOD_MS = 10_000;

  /** Nanoseconds by loop and set-up, one figure a round. */
  private final Map<String, List<Double>> results = new LinkedHashMap<>();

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
              Map.of("burst", 250, "trip", 250));
      case "blas" ->
          compete(FOUR_CORES, List.of("untraced", "floor", "hiptrace"), Map.of("blas", 250));
      case "always-on" ->
          compete(FOUR_CORES, List.of("untraced", "always-on"), Map.of("burst", PERIOD_MS));
      case "threads" ->
          compete(
              "0-" + (Runtime.getRuntime().availableProcessors() - 1),
              List.of("untraced", "callbacks", "hiptrace"),
              Map.of("threads:1", 1, "threads:8", 8));
      default -> throw new IllegalArgumentException("no part is named " + part);
    }
  }

  private void compete(String cores, List<String> names, Map<String, Integer> loops)
      throws IOException, InterruptedException {
    List<Contender> contenders = new ArrayList<>();
    for (String name : names) {
      contenders.add(new Contender(name, cores));
    }
    Collections.rotate(contenders, round);
    for (Contender contender : contenders) {
      for (var loop : loops.entrySet()) {
        contender.ask(command(loop.getKey()), Math.min(loop.getValue(), 250));
      }
    }
    // The agent starts its queue 1.5 s into a trace, once.
    Thread.sleep(1500);
    for (var loop : new TreeMap<>(loops).entrySet()) {
      for (Contender contender : contenders) {
        double stepNs = turn(contender, command(loop.getKey()), loop.getValue());
        results
            .computeIfAbsent(loop.getKey() + " " + contender.name, _ -> new ArrayList<>())
            .add(stepNs);
      }
    }
    contenders.parallelStream().forEach(GpuBenchmark::end);
  }

  private static String command(String loop) {
    return loop.replaceFirst(":.*", "");
  }

  private static double turn(Contender contender, String loop, int count)
      throws IOException, InterruptedException {
    // Clocks ramp up, and the agent spends the stack walks that it has saved up while idle.
    contender.ask(loop, Math.min(count, 200));
    if (count == PERIOD_MS) {
      // Any ten seconds hold one whole window, and only the preset needs that long.
      return contender.ask(loop, contender.name.equals("always-on") ? count : count / 5);
    }
    double stepNs =
        median(
            List.of(
                contender.ask(loop, count),
                contender.ask(loop, count),
                contender.ask(loop, count)));
    Thread.sleep(100);
    return stepNs;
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
    return byRound(
        results.get(loop + " " + name), results.get(loop + " untraced"), (a, b) -> a - b);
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
    String number = name.endsWith("ns") ? "%.0f" : "%.3f";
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
