package dev.hiptrace.it.live;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.Hiptrace;
import dev.hiptrace.it.harness.App;
import dev.hiptrace.it.harness.Build;
import dev.hiptrace.it.harness.Output;
import dev.hiptrace.it.harness.Running;
import dev.hiptrace.it.programs.Hip;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Everything that follows a running JVM, at once on one. */
class LiveViewTest {
  private static final Path HIPTRACE = Build.DIST.resolve("bin/hiptrace");

  @TempDir Path folder;

  /** Launches until its input ends, and prints how often. */
  static final class Server {
    public static void main(String[] args) throws IOException, InterruptedException {
      long kernel = Hip.kernel("sleepMicroseconds");
      long parameters = Hip.parameter(1000);
      Hip.create("hipMalloc", 3 << 20);
      System.out.println("ready");
      int launches = 0;
      for (; System.in.available() == 0; launches++) {
        Hip.launch(kernel, 0, parameters); // the work
        Hip.call("hipDeviceSynchronize");
        Thread.sleep(200);
      }
      Hiptrace.flush();
      Hiptrace.mark("done");
      System.out.print(launches);
    }
  }

  private Running start(String... command) {
    Stream<String> hiptrace = Stream.of("env", Build.QUICK_START, HIPTRACE.toString());
    return new Running(
        new ProcessBuilder(Stream.concat(hiptrace, Stream.of(command)).toList())
            .directory(folder.toFile()));
  }

  private Running startQueueClient() throws InterruptedException {
    for (int waits = 0; !Files.exists(folder.resolve("queue/metadata.cq4t")); waits++) {
      assertThat(waits).as("the export has made its queue").isLessThan(1800);
      Thread.sleep(100);
    }
    return App.of(folder, QueueClient.class, "queue")
        .untraced()
        .flags(
            "--add-opens=java.base/java.lang=ALL-UNNAMED",
            "--add-opens=java.base/java.lang.reflect=ALL-UNNAMED",
            "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
            "--add-exports=java.base/jdk.internal.ref=ALL-UNNAMED",
            "-Dchronicle.analytics.disable=true",
            "-DdisableReaderProxyCodegen=true")
        .start();
  }

  @Test
  void topMetricsAndAQueueFollowAJvmToItsEnd() throws Exception {
    String caller = "LiveViewTest$Server.main:" + Build.lineOf(Server.class, "// the work");
    try (Tmux terminal = new Tmux(folder);
        Running server = App.of(folder, Server.class).start()) {
      server.awaitOutput("ready");
      try (Running piped = start("top");
          Running metrics = start("metrics", "--interval", "500ms", "--output", "gpu.prom");
          Running export = start("export", "--format=chronicle", "--follow", "--output=queue");
          Running client = startQueueClient()) {
        useTopIn(terminal, caller);
        terminal.enter("clear; $top; echo ended with $?");
        terminal.await("q quit");
        piped.awaitOutput("sleepMicroseconds");
        client.awaitOutput("heard kernel");
        Path metricsFile = folder.resolve("gpu.prom");
        assertThat(metricsFile).content().containsPattern("memory_bytes.* 3145728\n");

        server.send("");
        int launches = Integer.parseInt(server.await().succeeded().stdout().split("\n", -1)[1]);

        String totals = "(?s)Totals: 1 JVM finished.* " + launches + "  sleepMicroseconds\n";
        terminal.await(totals + "ended with 0");
        assertThat(terminal.isTakenOver()).isFalse();
        assertPlain(piped.await().succeeded(), totals);
        metrics.await().succeeded();
        assertThat(metricsFile)
            .content()
            .contains("hiptrace_kernel_ops_total{kernel=\"sleepMicroseconds\"} " + launches + "\n")
            .contains(caller + "\"} " + launches + "\n", "{state=\"finished\"} 1\n");
        assertThat(export.await().succeeded().stderr().lines())
            .allMatch(line -> line.startsWith("hiptrace: "));
        assertUnderstood(client.await().succeeded().stdout(), launches, caller);
      }
    }
  }

  private static void useTopIn(Tmux terminal, String caller) {
    terminal.enter("top='env " + Build.QUICK_START + " " + HIPTRACE + " top'; stty -g >before");
    String afterwards = "; echo ended with $? $(stty -g | cmp - before && echo as before)";
    terminal.enter("$top" + afterwards);
    terminal.await(
        "^[\\d:]+ UTC, for 1.00 s: 1 JVM running\nThe GPUs were simulated.* 3.00 MiB .*"
            + Pattern.quote(caller)
            + ".* sleepMicroseconds\n+q quit   t totals\n$");
    assertThat(terminal.isTakenOver()).isTrue();

    terminal.press("t");
    terminal.await("^Totals: 1 JVM running\n.*t interval\n$");
    terminal.run("resize-window", "-x", 60, "-y", 17);
    assertThat(terminal.await("^Totals: .*\\.\\.\\..* sleepMicroseconds\n+q quit").lines())
        .hasSize(17);
    terminal.run("resize-window", "-x", 100, "-y", 30);

    terminal.press("q");
    assertThat(terminal.await("ended with 0 as before")).doesNotContain("Java caller");
    assertThat(terminal.isTakenOver()).isFalse();

    terminal.enter("clear; trap : INT; $top" + afterwards);
    terminal.await("q quit");
    terminal.press("C-c");
    terminal.await("ended with 130 as before");
    assertThat(terminal.isTakenOver()).isFalse();
  }

  private static void assertPlain(Output piped, String totals) {
    assertThat(piped.stderr()).isEmpty();
    assertThat(piped.stdout())
        .containsPattern(", for 1.00 s: 1 JVM running\n")
        .containsPattern(totals + "$")
        .doesNotContainPattern("[^\\n\\p{Print}]");
  }

  private static void assertUnderstood(String printed, int launches, String caller) {
    assertThat(printed.lines().filter(line -> line.startsWith("heard kernel")))
        .hasSize(launches)
        .allMatch(line -> line.contains("sleepMicroseconds true") && line.contains(caller));
    assertThat(printed).contains("process: {", "api: {", "name: hipMalloc", "size: 3145728");
    assertThat(printed.lines().filter(line -> line.contains("kind: kernel"))).hasSize(launches);
  }
}
