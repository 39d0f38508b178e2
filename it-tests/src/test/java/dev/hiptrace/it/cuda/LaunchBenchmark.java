package dev.hiptrace.it.cuda;

import static dev.hiptrace.it.cuda.Contender.FOUR_CORES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.Lost;
import dev.hiptrace.trace.TraceRecord;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The parts of the benchmark that run {@link Loops}. Each round starts a JVM for each set-up. */
final class LaunchBenchmark {
  private final Results residentMb = new Results("resident", "MB");
  private final int rounds;

  /** In the warm-up clocks ramp up, and the agent spends the walks that it saved up while idle. */
  private record Loop(String name, int count, String warmUp, int warmUpCount, Results results) {
    Loop(String name, int count, String warmUp, int warmUpCount) {
      this(
          name,
          count,
          warmUp,
          warmUpCount,
          new Results(name.equals("threads") ? name + ":" + count : name, "ns"));
    }

    void take(Contender contender) throws IOException {
      contender.ask(warmUp, warmUpCount);
      // Any ten seconds hold one whole window, and only the preset needs that long.
      boolean isShort = count == Setup.PERIOD_MS && !contender.setup.isAlwaysOn();
      results.addTurn(contender, contender.ask(name, isShort ? count / 5 : count));
    }
  }

  LaunchBenchmark(int rounds) {
    this.rounds = rounds;
  }

  void launch() throws IOException, InterruptedException {
    List<Loop> loops = List.of(new Loop("burst", 1, "trip", 30), new Loop("trip", 40, "trip", 1));
    compete(
        FOUR_CORES,
        Setup.withOthers("untraced", "floor", "callbacks", "nsys", "hiptrace"),
        loops,
        7);
    loops.forEach(loop -> loop.results.print("nsys"));
    residentMb.print();
  }

  void blas() throws IOException, InterruptedException {
    Loop loop = new Loop("blas", 100, "blas", 1);
    compete(FOUR_CORES, Setup.withOthers("untraced", "floor", "hiptrace"), List.of(loop), 5);
    loop.results.print();
  }

  void alwaysOn() throws IOException, InterruptedException {
    Loop loop = new Loop("burst", Setup.PERIOD_MS, "trip", 100);
    compete(FOUR_CORES, Setup.withOthers("untraced", "always-on"), List.of(loop), 1);
    loop.results.print();
  }

  /** Its call is a query, which the agent follows to the end only if it is asked to. */
  void threads() throws IOException, InterruptedException {
    Loop one = new Loop("threads", 1, "threads", 1);
    Loop eight = new Loop("threads", 8, "threads", 1);
    compete(
        "0-" + (Runtime.getRuntime().availableProcessors() - 1),
        Setup.withOthers("untraced", "callbacks", "hiptrace").stream()
            .map(Setup::withEveryCall)
            .toList(),
        List.of(one, eight),
        3);
    one.results.print();
    eight.results.print();
    eight.results.printAddedOver(one.results);
  }

  /** The host's speed drifts within seconds, so the turns are short, and a round has several. */
  private void compete(String cores, List<Setup> setups, List<Loop> loops, int turns)
      throws IOException, InterruptedException {
    for (int round = 0; round < rounds; round++) {
      try (Contest contest = new Contest(setups, Loops.class, cores)) {
        for (Loop loop : loops) {
          int count = loop.name.equals("threads") ? loop.count : 500;
          contest.inTurn(setups, round, contender -> contender.ask(loop.name, count));
        }
        // The agent starts its queue 1.5 s into a trace, once.
        Thread.sleep(1500);
        for (int turn = 0; turn < turns; turn++) {
          contest.inTurn(
              setups,
              round,
              contender -> {
                for (Loop loop : loops) {
                  loop.take(contender);
                }
              });
        }
        loops.forEach(loop -> loop.results.endRound(Results::median));
        contest.atOnce(this::end);
        residentMb.endRound(Results::median);
      }
    }
  }

  /** Ends the program, and checks that its trace has all that it did. */
  private void end(Contender contender) throws IOException {
    residentMb.addTurn(contender, contender.ask("count", "megabytes"));
    long launches = (long) contender.ask("count", "launches");
    long queries = (long) contender.ask("count", "queries");
    contender.end();
    if (!contender.setup.isTraced()) {
      return;
    }
    Map<String, Long> counts = new HashMap<>(Map.of("launch", 0L, "kernel", 0L, "query", 0L));
    contender.trace().scan(record -> counts.merge(classify(record), 1L, Long::sum));
    assertThat(counts).doesNotContainKey("no path").containsEntry("kernel", counts.get("launch"));
    if (contender.setup.isAlwaysOn()) {
      assertThat(counts.get("launch")).isBetween(launches / 200, launches / 20);
    } else {
      assertThat(counts).containsEntry("launch", launches).containsEntry("query", queries);
    }
  }

  private static String classify(TraceRecord record) {
    return switch (record) {
      case Lost lost -> throw new AssertionError("lost: " + lost.cause() + " " + lost.count());
      case GpuOp op when op.path().isEmpty() -> "no path";
      case GpuOp op when op.kind() == GpuOp.Kind.KERNEL -> "kernel";
      case ApiCall call when call.category() == ApiCall.Category.LAUNCH -> "launch";
      case ApiCall call
          when call.name().equals("cuCtxGetDevice")
              && !call.thread().orElseThrow().equals("main") ->
          "query";
      default -> "other";
    };
  }
}
