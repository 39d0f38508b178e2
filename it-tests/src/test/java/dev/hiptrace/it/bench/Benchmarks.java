package dev.hiptrace.it.bench;

import dev.hiptrace.it.harness.App;
import dev.hiptrace.it.harness.Output;
import dev.hiptrace.it.styles.TwoCallers;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.GpuOp;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.DoubleSupplier;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/** What {@code ./dev bench} runs. {@code docs/performance.md} describes each. */
public final class Benchmarks {
  private interface Benchmark {
    void run() throws IOException;
  }

  private Benchmarks() {}

  public static void main(String[] names) throws IOException {
    Map<String, Benchmark> all = new LinkedHashMap<>();
    all.put("call", CallCosts::ofShallowCall);
    all.put("deep", CallCosts::ofDeepCall);
    all.put("launch", CallCosts::ofLaunch);
    all.put("context", ContextCosts::ofContextsAndHandOvers);
    all.put("virtual", ContextCosts::ofVirtualThreads);
    all.put("learning", Starts::whileLearning);
    all.put("threads", Benchmarks::threads);
    all.put("samples", SamplingCosts::withManyThreads);
    all.put("idle", Starts::withoutGpu);
    all.put("start", Starts::toFirstKernel);
    all.put("jdks", Comparisons::ofJdks);
    all.put("other", Comparisons::withOtherBuild);
    all.put("size", Benchmarks::size);
    all.put("rate", Benchmarks::rate);
    all.put("top", TopRate::measure);
    all.put("memory", Benchmarks::memory);
    if (!all.keySet().containsAll(List.of(names))) {
      System.err.println(
          "dev: the benchmarks are "
              + String.join(", ", all.keySet())
              + ", read, report and spark");
      System.exit(2);
    }
    System.out.println(
        "Real HIP on simulated GPUs: these are the tracer's costs on this CPU, not a GPU's times.");
    for (String name : names.length > 0 ? List.of(names) : all.keySet()) {
      all.get(name).run();
    }
  }

  private static void threads() {
    // The drain and the JIT compiler need cores too.
    if (Runtime.getRuntime().availableProcessors() < 10) {
      System.out.println("threads: not run; it needs 10 cores");
      return;
    }
    Map<String, Sample> ns =
        Sample.interleave(
            Map.of(
                "untraced 1", () -> threadsCallNs(1, false),
                "untraced 8", () -> threadsCallNs(8, false),
                "hiptrace 1", () -> threadsCallNs(1, true),
                "hiptrace 8", () -> threadsCallNs(8, true)));
    Sample one = ns.get("hiptrace 1").minus(ns.get("untraced 1"));
    Sample eight = ns.get("hiptrace 8").minus(ns.get("untraced 8"));
    ns.get("untraced 1").print("hipGetDevice on 1 thread, untraced, ns");
    ns.get("untraced 8").print("hipGetDevice on 8 threads, untraced, ns");
    one.print("added on 1 thread, ns");
    eight.print("added on 8 threads, ns");
    eight.over(one).print("8 threads / 1 (target 1.3)");
  }

  private static double threadsCallNs(int threads, boolean traced) {
    try (Scratch scratch = Scratch.create()) {
      App app = App.of(scratch.folder(), ThreadsLoop.class, threads);
      double[] printed = Scratch.numbers((traced ? app : app.untraced()).run());
      if (traced) {
        scratch.expect(ApiCall.class, (long) printed[1]);
      }
      return printed[0];
    }
  }

  private static void size() {
    Sample.interleave(Map.of("bytes", Benchmarks::bytesPerLaunch))
        .get("bytes")
        .print("bytes on disk for a launch, with its op, path and range (target 40)");
  }

  private static double bytesPerLaunch() {
    int launches = 500_000;
    try (Scratch scratch = Scratch.create()) {
      App.of(scratch.folder(), TwoCallers.class, "Ffm$Generated", launches).run().succeeded();
      scratch.expect(GpuOp.class, launches);
      String du =
          Output.of("du", "-s", "--apparent-size", "-B1", scratch.folder()).succeeded().stdout();
      return Double.parseDouble(du.substring(0, du.indexOf('\t'))) / launches;
    }
  }

  private static double[] paced(boolean traced, int callsPerSecond, int seconds) {
    try (Scratch scratch = Scratch.create()) {
      App app = App.of(scratch.folder(), PacedLoop.class, callsPerSecond, seconds);
      double[] printed =
          Scratch.numbers(
              (traced ? app : app.untraced()).start().await(Duration.ofSeconds(seconds * 2L)));
      if (traced) {
        scratch.expect(ApiCall.class, (long) printed[0]);
      }
      return printed;
    }
  }

  private static void rate() {
    DoubleSupplier millions =
        () -> {
          double[] printed = paced(true, 2_500_000, 60);
          return printed[0] / printed[1] / 1e6;
        };
    Sample.interleave(Map.of("rate", millions))
        .get("rate")
        .print("million calls a second for 60 s, asking for 2.5, none lost (target 2)");
  }

  /** All rounds run at once: each takes ten minutes, and nothing in it is timed. */
  private static void memory() {
    List<CompletableFuture<double[]>> traced = startMemoryRounds(true);
    List<CompletableFuture<double[]>> untraced = startMemoryRounds(false);
    IntFunction<Sample> more = index -> column(traced, index).minus(column(untraced, index));
    more.apply(2).print("more resident after 1 minute, MB (target 100)");
    more.apply(3).print("more resident after 5 minutes, MB (target 100)");
    more.apply(4).print("more resident after 10 minutes, MB (target 100)");
    more.apply(4).minus(more.apply(2)).print("growth from 1 to 10 minutes, MB (target: flat)");
    more.apply(5).print("more bytes allocated by the calling thread, in all (target 0)");
  }

  private static List<CompletableFuture<double[]>> startMemoryRounds(boolean traced) {
    return Stream.generate(
            () ->
                CompletableFuture.supplyAsync(
                    () -> paced(traced, 400_000, 600), Thread.ofPlatform()::start))
        .limit(Sample.ROUNDS)
        .toList();
  }

  private static Sample column(List<CompletableFuture<double[]>> runs, int index) {
    return new Sample(runs.stream().mapToDouble(run -> run.join()[index]).toArray());
  }
}
