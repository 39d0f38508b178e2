package dev.hiptrace.it.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.hiptrace.it.samples.Spells;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * The parts of the benchmark that run {@link TorchLoops}. PyTorch takes seconds to start, so each
 * set-up has one JVM for all rounds and parts.
 */
final class TorchBenchmark implements AutoCloseable {
  static final List<String> PARTS =
      List.of("train", "infer", "train-always-on", "train-samples", "train-counters");

  /** Long enough for the JIT, and for the agent to learn its scopes and to give up queries. */
  private static final int FIRST_WARM_UP_MS = 1500;

  /** Clocks ramp up, and the agent spends the walks that it saved up while idle. */
  private static final int WARM_UP_MS = 30;

  private static final int TURNS = 5;
  private static final Setup COUNTERS = Setup.parse("counters=counters=on");

  private final Contest contest;
  private final Map<String, TorchKernels> profiled = new HashMap<>();

  TorchBenchmark(Collection<String> parts) throws IOException {
    contest =
        new Contest(
            parts.stream().flatMap(part -> setups(part).stream()).distinct().toList(),
            TorchLoops.class,
            Contender.FOUR_CORES);
    contest.atOnce(contender -> contender.ask("steps", "train"));
  }

  private static List<Setup> setups(String part) {
    return switch (part) {
      case "train" -> Setup.withOthers("untraced", "nsys", "profiler", "every-call", "hiptrace");
      case "infer" -> Setup.withOthers("untraced", "nsys", "hiptrace");
      case "train-samples" -> List.of(Setup.parse("hiptrace"));
      case "train-counters" -> List.of(Setup.parse("hiptrace"), COUNTERS);
      default -> Setup.withOthers("untraced", "always-on");
    };
  }

  void measure(String part, int rounds) {
    switch (part) {
      case "train" -> compete(part, 100, rounds).print("nsys", "profiler");
      case "infer" -> compete(part, 60, rounds).print("nsys");
      case "train-samples" ->
          contest.inTurn(setups(part), 0, one -> switchOnAndOff(one, "sampler", rounds, 1));
      case "train-counters" -> {
        contest.inTurn(List.of(COUNTERS), 0, one -> switchOnAndOff(one, "counters", rounds, 2));
        contest.inTurn(setups(part), 0, TorchBenchmark::printResident);
      }
      default -> alwaysOn(part, rounds).print();
    }
  }

  private Results compete(String loop, int turnMs, int rounds) {
    List<Setup> setups = setups(loop);
    Results results = new Results(loop, "ns");
    contest.inTurn(setups, 0, contender -> contender.ask(loop, FIRST_WARM_UP_MS));
    for (int round = 0; round < rounds; round++) {
      for (int turn = 0; turn < TURNS; turn++) {
        contest.inTurn(
            setups, round, contender -> results.addTurn(contender, take(contender, loop, turnMs)));
      }
      results.endRound(Results::median);
    }
    return results;
  }

  /** A round has ten pairs of spells, and takes about four seconds. */
  private static void switchOnAndOff(
      Contender contender, String what, int rounds, int targetPercent) throws IOException {
    contender.ask("train", FIRST_WARM_UP_MS);
    Spells spells =
        new Spells(
            10 * rounds,
            on -> {
              contender.ask(what, on);
              contender.ask("train", 2 * WARM_UP_MS);
              return contender.ask("train", 150);
            });
    contender.ask(what, 1);
    System.out.printf(
        Locale.ROOT,
        "%ntrain: %.2f%% slower with the %s on (standard error %.2f; target %d)%n",
        spells.percent,
        what,
        spells.standardError,
        targetPercent);
  }

  private static void printResident(Contender contender) throws IOException {
    contender.ask("train", FIRST_WARM_UP_MS);
    System.out.printf(
        Locale.ROOT,
        "%s: %.0f MB resident%n",
        contender.setup.name(),
        contender.ask("megabytes", 0));
  }

  private double take(Contender contender, String loop, int turnMs) throws IOException {
    if (contender.setup.name().equals("profiler")) {
      TorchKernels.Profiled turn = TorchKernels.profile(contender, loop, WARM_UP_MS, turnMs);
      profiled.merge(loop, turn.seen(), TorchKernels::plus);
      return turn.stepNs();
    }
    contender.ask(loop, WARM_UP_MS);
    return contender.ask(loop, turnMs);
  }

  /**
   * A round lasts one period, and all turns together last as long as a window. Wherever the window
   * falls, it then covers as much of a set-up's turns as of all time. Every step counts.
   */
  private Results alwaysOn(String part, int rounds) {
    List<Setup> setups = setups(part);
    Results results = new Results(part, "ns");
    int turnMs = Setup.WINDOW_MS / setups.size();
    contest.inTurn(setups, 0, contender -> contender.ask("train", FIRST_WARM_UP_MS));
    for (int round = 0; round < rounds; round++) {
      long endNs = System.nanoTime() + Setup.PERIOD_MS * 1_000_000L;
      while (System.nanoTime() < endNs) {
        contest.inTurn(
            setups, round, contender -> results.addTurn(contender, contender.ask("train", turnMs)));
      }
      // A turn that a window holds up lasts longer than the others and has fewer steps, so the
      // mean of the turns errs against the agent.
      results.endRound(turns -> turns.stream().mapToDouble(ns -> ns).average().orElseThrow());
    }
    return results;
  }

  @Override
  public void close() {
    System.out.println();
    profiled.forEach((loop, seen) -> System.out.println(loop + ", profiler: " + seen));
    contest.atOnce(this::end);
    contest.close();
  }

  /** Ends the program, and checks that its trace has the same kernels for each of its steps. */
  private void end(Contender contender) throws IOException {
    if (!contender.setup.isTraced()) {
      contender.end();
      return;
    }
    Map<String, Long> steps = new HashMap<>();
    for (String loop : List.of("train", "infer")) {
      steps.put(loop, (long) contender.ask("steps", loop));
    }
    steps.values().removeIf(count -> count == 0);
    contender.end();
    for (String loop : steps.keySet()) {
      TorchKernels seen = TorchKernels.traced(contender.trace(), loop, steps.get(loop));
      System.out.println(loop + ", " + contender.setup.name() + ": " + seen);
      assertThat(seen.kernels()).as("kernels of " + loop).isPositive();
      if (!contender.setup.isAlwaysOn()) {
        assertThat(seen.kernels() % seen.steps()).as("odd kernels of " + loop).isZero();
        assertThat(seen.kernelsInStep())
            .as("kernels in a step of " + loop)
            .isCloseTo(profiled.getOrDefault(loop, seen).kernelsInStep(), withinPercentage(1));
      }
    }
  }
}
