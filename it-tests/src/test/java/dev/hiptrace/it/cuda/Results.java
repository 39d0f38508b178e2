package dev.hiptrace.it.cuda;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.DoubleBinaryOperator;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** One measure of several set-ups, with one figure for each round. */
final class Results {
  private static final String BASE = "untraced";

  private final String measure;
  private final String unit;
  private final Map<String, List<Double>> rounds = new LinkedHashMap<>();
  private final Map<String, List<Double>> turns = new LinkedHashMap<>();

  Results(String measure, String unit) {
    this.measure = measure;
    this.unit = unit;
  }

  synchronized void addTurn(Contender contender, double figure) {
    turns.computeIfAbsent(contender.setup.name(), _ -> new ArrayList<>()).add(figure);
  }

  /** Makes each set-up's turns one figure, and prints those at once, in case the run is cut off. */
  void endRound(ToDoubleFunction<List<Double>> ofTurns) {
    turns.forEach(
        (name, all) ->
            rounds.computeIfAbsent(name, _ -> new ArrayList<>()).add(ofTurns.applyAsDouble(all)));
    List<String> figures =
        rounds.keySet().stream()
            .filter(turns::containsKey)
            .map(name -> name + " " + Math.round(rounds.get(name).getLast()))
            .toList();
    System.out.println(measure + ", " + unit + ": " + figures);
    turns.clear();
  }

  /** Prints what each set-up adds, also as a share of what each of the peers adds. */
  void print(String... peers) {
    System.out.printf("%n%s: median (least to most) of %d rounds%n", measure, of(BASE).size());
    rounds.forEach((name, figures) -> row(name + ", " + unit, figures));
    for (String name : traced()) {
      row(name + ", added " + unit, added(name));
      row(name + " / " + BASE, divide(of(name), of(BASE)));
      for (String peer : peers) {
        if (!peer.equals(name)) {
          row("added, " + name + " / " + peer, divide(added(name), added(peer)));
        }
      }
    }
  }

  /** Prints what each set-up adds here, as a share of what it adds there. */
  void printAddedOver(Results other) {
    for (String name : traced()) {
      row(
          name + " added, " + measure + " / " + other.measure,
          divide(added(name), other.added(name)));
    }
  }

  private List<String> traced() {
    return rounds.keySet().stream().filter(name -> !name.equals(BASE)).toList();
  }

  private List<Double> of(String name) {
    return rounds.getOrDefault(name, List.of());
  }

  private List<Double> added(String name) {
    return byRound(of(name), of(BASE), (a, b) -> a - b);
  }

  private static List<Double> divide(List<Double> first, List<Double> second) {
    return byRound(first, second, (a, b) -> a / b);
  }

  private static List<Double> byRound(
      List<Double> first, List<Double> second, DoubleBinaryOperator operator) {
    // A set-up that has failed lacks rounds, and which ones is not known.
    return IntStream.range(0, first.size() == second.size() ? first.size() : 0)
        .mapToObj(i -> operator.applyAsDouble(first.get(i), second.get(i)))
        .toList();
  }

  static double median(List<Double> values) {
    return values.stream().sorted().toList().get(values.size() / 2);
  }

  private static void row(String name, List<Double> values) {
    if (!values.isEmpty()) {
      String number = name.contains("/") ? "%.3f" : "%.0f";
      String format = "  %-44s " + number + " (" + number + " to " + number + ")%n";
      System.out.printf(
          Locale.ROOT,
          format,
          name,
          median(values),
          Collections.min(values),
          Collections.max(values));
    }
  }
}
