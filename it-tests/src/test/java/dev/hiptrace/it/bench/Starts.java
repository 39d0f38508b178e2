package dev.hiptrace.it.bench;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.examples.Transpose;
import dev.hiptrace.it.harness.App;
import dev.hiptrace.it.harness.Build;
import dev.hiptrace.it.harness.Output;
import dev.hiptrace.it.harness.Running;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.GpuOp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** How much later a JVM gets going. */
final class Starts {
  private static final int CLASSES = 5000;
  private static final int RUNS_IN_A_ROUND = 5;

  private Starts() {}

  static void withoutGpu() throws IOException {
    try (Scratch scratch = Scratch.create()) {
      Path folder = scratch.folder();
      Path emptyAgent = writePrograms(folder);
      for (String main : List.of("Hello", "Large")) {
        Map<String, Sample> ms =
            Sample.interleave(
                Map.of(
                    "empty",
                    () -> runMs(folder, emptyAgent, main),
                    "hiptrace",
                    () -> runMs(folder, Build.AGENT, main)));
        String name = main.equals("Hello") ? "hello world" : CLASSES + " classes";
        ms.get("empty").print(name + ", under an empty agent, ms");
        ms.get("hiptrace")
            .over(ms.get("empty"))
            .print(name + ", hiptrace / empty agent (target 1.4)");
      }
      assertThat(folder.resolve("out")).doesNotExist();
    }
  }

  /** Returns the empty agent. */
  static Path writePrograms(Path folder) throws IOException {
    StringBuilder source =
        new StringBuilder(
            """
            class Empty { public static void premain(String options) {} }
            class Hello { public static void main(String[] arguments) { System.out.println("hello"); } }
            class Large { public static void main(String[] arguments) { System.out.println(C0.work(0)); } }
            """);
    for (int i = 0; i < CLASSES; i++) {
      String children =
          IntStream.rangeClosed(4 * i + 1, Math.min(4 * i + 4, CLASSES - 1))
              .mapToObj(child -> " + C" + child + ".work(n)")
              .collect(joining());
      String methods =
          IntStream.range(0, 10)
              .mapToObj(
                  m ->
                      "String describe"
                          + m
                          + "(java.util.List<String> l) { return l.get("
                          + m
                          + ").concat(\"text "
                          + m
                          + "\"); }")
              .collect(joining());
      source.append(
          "class C"
              + i
              + " { static int work(int n) { return 1"
              + children
              + "; } "
              + methods
              + " }\n");
    }
    Files.writeString(folder.resolve("All.java"), source);
    Files.writeString(folder.resolve("manifest"), "Premain-Class: Empty\n");
    Path classes = folder.resolve("classes");
    Path jar = Build.JDK.resolve("bin/jar");
    Output.of(Build.JDK.resolve("bin/javac"), "-d", classes, folder.resolve("All.java"))
        .succeeded();
    Output.of(jar, "cf", folder.resolve("app.jar"), "-C", classes, ".").succeeded();
    Output.of(
            jar,
            "cfm",
            folder.resolve("empty.jar"),
            folder.resolve("manifest"),
            "-C",
            classes,
            "Empty.class")
        .succeeded();
    return folder.resolve("empty.jar");
  }

  static double runMs(Path folder, Path agent, String main) {
    double[] ms = new double[RUNS_IN_A_ROUND];
    for (int run = 0; run < ms.length; run++) {
      long beginNs = System.nanoTime();
      Output.of(
              Build.JDK.resolve("bin/java"),
              "-javaagent:" + agent + "=out=" + folder.resolve("out"),
              "-cp",
              folder.resolve("app.jar"),
              main)
          .succeeded();
      ms[run] = (System.nanoTime() - beginNs) / 1e6;
    }
    return new Sample(ms).median();
  }

  static void whileLearning() {
    Map<String, Sample> ms =
        Sample.interleave(
            Map.of(
                "untraced",
                () -> firstIterationsMs(false),
                "hiptrace",
                () -> firstIterationsMs(true)));
    String name = "the first " + FirstIterations.COUNT + " launches, ";
    ms.get("untraced").print(name + "untraced, ms");
    ms.get("hiptrace").over(ms.get("untraced")).print(name + "hiptrace / untraced (target 1.5)");
  }

  private static double firstIterationsMs(boolean traced) {
    double[] ms = new double[RUNS_IN_A_ROUND];
    for (int run = 0; run < ms.length; run++) {
      try (Scratch scratch = Scratch.create()) {
        App app = App.of(scratch.folder(), FirstIterations.class);
        ms[run] = Scratch.numbers((traced ? app : app.untraced()).run())[0];
        if (traced) {
          scratch.expect(GpuOp.class, FirstIterations.COUNT);
        }
      }
    }
    return new Sample(ms).median();
  }

  static void toFirstKernel() {
    Map<String, Sample> ms =
        Sample.interleave(
            Map.of(
                "untraced",
                () -> firstKernelMs(null),
                "hiptrace",
                () -> firstKernelMs(Build.AGENT)));
    ms.get("untraced").print("start to first checked transpose, untraced, ms");
    ms.get("hiptrace")
        .over(ms.get("untraced"))
        .print("start to first checked transpose, hiptrace / untraced (target 1.5)");
  }

  /** The agent is null for none. */
  static double firstKernelMs(Path agent) {
    try (Scratch scratch = Scratch.create()) {
      App app =
          App.of(scratch.folder(), Transpose.class, 1)
              .env("HSASIM_GPUS", 1)
              .env("GPU_CODE_CACHE", "");
      long beginNs = System.nanoTime();
      Running running = app.agent(agent).start();
      running.awaitOutput("PASSED");
      double ms = (System.nanoTime() - beginNs) / 1e6;
      running.await().succeeded();
      if (agent != null) {
        scratch.expect(ApiCall.class, 13);
      }
      return ms;
    }
  }
}
