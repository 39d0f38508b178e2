package dev.hiptrace.it.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.it.bench.ContextLoop.Step;
import dev.hiptrace.it.harness.App;
import dev.hiptrace.it.harness.Build;
import dev.hiptrace.it.samples.ShortLives;
import dev.hiptrace.trace.Lost;
import dev.hiptrace.trace.Mark;
import dev.hiptrace.trace.Trace;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** What a context costs, and what it costs to hand one to a pool or a virtual thread. */
final class ContextCosts {
  private ContextCosts() {}

  static void ofContextsAndHandOvers() throws IOException {
    List<double[]> traced = new ArrayList<>();
    List<double[]> untraced = new ArrayList<>();
    for (int round = 0; round < Sample.ROUNDS; round++) {
      traced.add(run(true));
      untraced.add(run(false));
    }
    Function<Step, Sample> added = step -> column(traced, step).minus(column(untraced, step));
    added.apply(Step.CONTEXT).print("to enter and leave a context, ns (target 100)");
    added
        .apply(Step.CALL_IN_CONTEXT)
        .minus(added.apply(Step.CALL))
        .print("the same around one call, with its text and span recorded, ns");
    added.apply(Step.EXECUTE).print("added to ThreadPoolExecutor.execute, ns (target 150)");
    added.apply(Step.SUBMIT).print("added to ThreadPoolExecutor.submit, ns (target 150)");
    added.apply(Step.FORK_JOIN).print("added to ForkJoinPool.execute, ns (target 150)");
    added.apply(Step.FUTURE).print("added to CompletableFuture.runAsync, ns (target 150)");
  }

  static void ofVirtualThreads() {
    for (int release : List.of(21, 25)) {
      Map<String, Sample> us =
          Sample.interleave(
              Map.of(
                  "untraced", () -> requestUs(release, false),
                  "hiptrace", () -> requestUs(release, true)));
      us.get("untraced")
          .print("a request on a new virtual thread, JDK " + release + ", untraced, us");
      us.get("hiptrace").minus(us.get("untraced")).print("added, us");
    }
  }

  private static double requestUs(int release, boolean traced) {
    try (Scratch scratch = Scratch.create()) {
      App app =
          App.of(scratch.folder(), ShortLives.class, 500_000)
              .jdk(release)
              .flags("-Djni.library=" + Build.library("portable", "portable"));
      return Scratch.numbers((traced ? app : app.untraced()).run())[0];
    }
  }

  private static Sample column(List<double[]> runs, Step step) {
    return new Sample(runs.stream().mapToDouble(run -> run[step.ordinal()]).toArray());
  }

  private static double[] run(boolean traced) throws IOException {
    try (Scratch scratch = Scratch.create()) {
      App app = App.of(scratch.folder(), ContextLoop.class);
      double[] printed = Scratch.numbers((traced ? app : app.untraced()).run());
      if (traced) {
        assertEachPoolHadTheContext(Trace.find(scratch.folder()).getFirst());
      }
      return printed;
    }
  }

  private static void assertEachPoolHadTheContext(Trace trace) throws IOException {
    List<Step> tagged = new ArrayList<>();
    trace.scan(
        record -> {
          if (record instanceof Lost lost) {
            throw new AssertionError("records were lost: " + lost.cause() + " " + lost.count());
          }
          if (record instanceof Mark mark && mark.context().containsKey("request")) {
            tagged.add(Step.valueOf(mark.name()));
          }
        });
    assertThat(tagged)
        .containsExactlyInAnyOrder(Step.EXECUTE, Step.SUBMIT, Step.FORK_JOIN, Step.FUTURE);
  }
}
