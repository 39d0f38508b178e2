package dev.hiptrace.it.bench;

import dev.hiptrace.it.harness.App;
import dev.hiptrace.it.harness.Build;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.GpuOp;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.DoubleSupplier;

/** What the agent adds to one of HIP's calls, beside what its peers add. */
final class CallCosts {
  private static final String UNTRACED = "";
  private static final String HIPTRACE = "hiptrace";
  private static final String PAUSED = "paused";
  private static final String BARE = "bare";
  private static final String RECORDS = "records";
  private static final String IDS = "ids";

  private static final Map<String, String> TITLES =
      Map.of(
          HIPTRACE, "hiptrace",
          PAUSED, "hiptrace while paused",
          BARE, "a bare tracer",
          RECORDS, "roctracer's records alone",
          IDS, "roctracer with a callback and ids");

  private final Map<String, Sample> ns;

  /** {@code loop} takes a folder, and a peer's name or an empty one. */
  private CallCosts(String call, BiFunction<Path, String, App> loop, List<String> tracers) {
    List<String> available =
        tracers.stream()
            .filter(tracer -> roctracer().isPresent() || !List.of(RECORDS, IDS).contains(tracer))
            .toList();
    Map<String, DoubleSupplier> setUps = new HashMap<>();
    setUps.put(UNTRACED, () -> callNs(loop, UNTRACED));
    available.forEach(tracer -> setUps.put(tracer, () -> callNs(loop, tracer)));
    ns = Sample.interleave(setUps);
    ns.get(UNTRACED).print(call + ", untraced, ns");
    available.forEach(tracer -> added(tracer).print("added by " + TITLES.get(tracer) + ", ns"));
    if (roctracer().isEmpty()) {
      System.out.println(
          "roctracer: not run; install it, or set ROCTRACER_LIB to its libroctracer64.so");
    }
  }

  static void ofShallowCall() {
    CallCosts costs =
        new CallCosts(
            "hipGetDevice",
            (folder, peer) -> App.of(folder, CallLoop.class, peer),
            List.of(BARE, RECORDS, IDS, HIPTRACE, PAUSED));
    costs.compare(HIPTRACE, BARE, " (target 2.5)");
    costs.compare(HIPTRACE, RECORDS, "");
    costs.compare(HIPTRACE, IDS, " (target 0.5)");
  }

  static void ofDeepCall() {
    new CallCosts(
            "hipGetDevice ten frames deep",
            (folder, peer) -> App.of(folder, DeepLoop.class, "query", peer),
            List.of(BARE, RECORDS, HIPTRACE))
        .compare(HIPTRACE, RECORDS, " (target 0.7)");
  }

  static void ofLaunch() {
    CallCosts costs =
        new CallCosts(
            "a launch five frames deep",
            (folder, peer) -> App.of(folder, DeepLoop.class, "launch", peer),
            List.of(BARE, RECORDS, HIPTRACE));
    costs.compare(BARE, RECORDS, "");
    costs.compare(HIPTRACE, RECORDS, " (target 1)");
  }

  private Sample added(String tracer) {
    return ns.get(tracer).minus(ns.get(UNTRACED));
  }

  private void compare(String tracer, String peer, String target) {
    if (ns.containsKey(peer)) {
      added(tracer).over(added(peer)).print(TITLES.get(tracer) + " / " + TITLES.get(peer) + target);
    }
  }

  private static Optional<String> roctracer() {
    String installed =
        System.getenv().getOrDefault("ROCM_PATH", "/opt/rocm") + "/lib/libroctracer64.so";
    return Optional.of(System.getenv().getOrDefault("ROCTRACER_LIB", installed))
        .filter(path -> Files.exists(Path.of(path)));
  }

  private static double callNs(BiFunction<Path, String, App> loop, String tracer) {
    try (Scratch scratch = Scratch.create()) {
      if (!tracer.equals(HIPTRACE) && !tracer.equals(PAUSED)) {
        App app = loop.apply(scratch.folder(), tracer).untraced();
        app.flags("-Dpeers.library=" + Build.library("peers", "peers"))
            .env("ROCTRACER_LIB", roctracer().orElse(""));
        return Scratch.numbers(app.run())[0];
      }
      boolean paused = tracer.equals(PAUSED);
      App app = loop.apply(scratch.folder(), UNTRACED).options(paused ? "start=paused" : "");
      double[] printed = Scratch.numbers(app.run());
      scratch.expect(ApiCall.class, paused ? 0 : (long) printed[1]);
      if (printed.length > 2 && printed[2] > 0) {
        scratch.expect(GpuOp.class, (long) printed[2]);
      }
      return printed[0];
    }
  }
}
