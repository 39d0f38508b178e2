package dev.hiptrace.it.bench;

import dev.hiptrace.it.harness.App;
import dev.hiptrace.it.harness.Build;
import dev.hiptrace.it.portable.JniLoop;
import dev.hiptrace.trace.ApiCall;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/** This build against another, and on one JDK against another. */
final class Comparisons {
  private Comparisons() {}

  static void withOtherBuild() throws IOException {
    String other = System.getenv("OTHER_AGENT");
    if (other == null) {
      System.out.println("other: not run; set OTHER_AGENT to another build's hiptrace-agent.jar");
      return;
    }
    Map<String, Sample> ns =
        Sample.interleave(
            Map.of(
                "untraced", () -> callNs(folder -> App.of(folder, CallLoop.class), null),
                "other", () -> callNs(folder -> App.of(folder, CallLoop.class), Path.of(other)),
                "this", () -> callNs(folder -> App.of(folder, CallLoop.class), Build.AGENT)));
    Sample theirs = ns.get("other").minus(ns.get("untraced"));
    Sample ours = ns.get("this").minus(ns.get("untraced"));
    theirs.print("hipGetDevice, added by the other build, ns");
    ours.print("hipGetDevice, added by this build, ns");
    ours.over(theirs).print("added to a call, this build / the other");
    try (Scratch scratch = Scratch.create()) {
      Starts.writePrograms(scratch.folder());
      for (String main : List.of("Hello", "Large")) {
        compare(
            main + " with no GPU",
            Path.of(other),
            agent -> Starts.runMs(scratch.folder(), agent, main));
      }
    }
    compare("start to first checked transpose", Path.of(other), Starts::firstKernelMs);
  }

  private static void compare(String name, Path other, ToDoubleFunction<Path> measure) {
    Map<String, Sample> times =
        Sample.interleave(
            Map.of(
                "other",
                () -> measure.applyAsDouble(other),
                "this",
                () -> measure.applyAsDouble(Build.AGENT)));
    times.get("this").over(times.get("other")).print(name + ", this build / the other");
  }

  static void ofJdks() {
    List<Integer> releases = List.of(8, 17, 25);
    Map<String, DoubleSupplier> setUps = new HashMap<>();
    for (int release : releases) {
      Function<Path, App> loop =
          folder ->
              App.of(folder, JniLoop.class)
                  .jdk(release)
                  .flags("-Djni.library=" + Build.library("portable", "portable"));
      setUps.put("untraced " + release, () -> callNs(loop, null));
      setUps.put("traced " + release, () -> callNs(loop, Build.AGENT));
    }
    Map<String, Sample> ns = Sample.interleave(setUps);
    Function<Integer, Sample> added =
        release -> ns.get("traced " + release).minus(ns.get("untraced " + release));
    for (int release : releases) {
      added.apply(release).print("added to a JNI call on JDK " + release + ", ns");
    }
    added.apply(8).over(added.apply(25)).print("JDK 8 / 25 (target 1.3)");
    added.apply(17).over(added.apply(25)).print("JDK 17 / 25 (target 1.3)");
  }

  /** The agent is null for none. */
  private static double callNs(Function<Path, App> loop, Path agent) {
    try (Scratch scratch = Scratch.create()) {
      double[] printed = Scratch.numbers(loop.apply(scratch.folder()).agent(agent).run());
      if (agent != null) {
        scratch.expect(ApiCall.class, (long) printed[1]);
      }
      return printed[0];
    }
  }
}
