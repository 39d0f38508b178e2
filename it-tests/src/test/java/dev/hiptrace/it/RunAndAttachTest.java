package dev.hiptrace.it;

import static dev.hiptrace.it.harness.Recorded.frames;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.it.harness.App;
import dev.hiptrace.it.harness.Build;
import dev.hiptrace.it.harness.Output;
import dev.hiptrace.it.harness.Recorded;
import dev.hiptrace.it.harness.Running;
import dev.hiptrace.it.programs.Families;
import dev.hiptrace.it.programs.Steady;
import dev.hiptrace.trace.Frame;
import dev.hiptrace.trace.Trace;
import dev.hiptrace.trace.Window;
import java.io.IOException;
import java.nio.file.Path;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunAndAttachTest {
  @TempDir Path folder;

  private String attach(Running app, Object... words) {
    Object[] command = Stream.concat(Stream.of("attach", app.pid()), Stream.of(words)).toArray();
    return Build.hiptrace(command).succeeded().stdout().strip();
  }

  @Test
  void runTracesEveryJvmAndPassesTheExitCodeOn() throws IOException {
    Path out = folder.resolve("it's my traces");
    String java = "java -cp \"$0\" " + Families.class.getName();
    Output output =
        Output.of(
            "env",
            "TEST_KERNELS=" + Build.kernels(),
            Build.SIMULATE,
            Build.DIST.resolve("bin/hiptrace"),
            "run",
            "--out",
            out,
            "domains=ops",
            "--",
            "sh",
            "-c",
            java + "; cd /; " + java + "; java --version; exit 9",
            System.getProperty("java.class.path"));

    assertThat(output.exitCode()).isEqualTo(9);
    assertThat(output.agentLines())
        .hasSize(3)
        .last()
        .asString()
        .endsWith("hiptrace summary " + out);
    assertThat(Trace.find(out))
        .hasSize(2)
        .allMatch(trace -> trace.process().get("domains").equals("ops"));
    assertThat(Build.hiptrace("findings", "--latest", out).succeeded().stdout())
        .as("one JVM came after the other, in one run")
        .contains("All 2 processes")
        .doesNotContain("--latest");
  }

  @Test
  void mistakesGetOneClearLine() {
    assertThat(Build.hiptrace("run", "stacks=all").stderr()).contains("no command given");
    assertThat(Build.hiptrace("run", "--", "no-such-program").exitCode()).isEqualTo(127);
    try (Running sleeper = new Running(new ProcessBuilder("cat"))) {
      assertThat(Build.hiptrace("attach", sleeper.pid(), "status").stderr())
          .endsWith("is not a JVM\n");
      assertThat(sleeper.await().exitCode()).as("it got no signal").isZero();
    }
  }

  @Test
  void aJvmWithoutTheAgentIsTracedThroughItsOldHandles() {
    Path out = folder.resolve("attached");
    try (Running app =
        App.of(folder, Steady.class).untraced().flags("-XX:+EnableDynamicAgentLoading").start()) {
      app.awaitOutput("running");
      assertThat(attach(app, "status")).endsWith("not traced");
      assertThat(Build.hiptrace("attach", app.pid(), "start", "stack=all").stderr())
          .contains("the nearest is stacks=");
      assertThat(attach(app, "start", "out=" + out)).contains("tracing", out.toString());
      assertThat(attach(app, "PAUSE")).contains("paused");
      assertThat(attach(app, "resume")).contains("tracing");
      assertThat(attach(app, "stop")).contains("stopped");
      Recorded stopped = Recorded.of(new Output(0, "", ""), out);
      Recorded run = Recorded.of(app.await().succeeded(), out);

      assertThat(stopped.trace().state()).isEqualTo(Trace.State.FINISHED);
      assertThat(run.calls())
          .hasSameSizeAs(stopped.calls())
          .isNotEmpty()
          .allMatch(call -> call.result().equals(OptionalInt.of(0)));
      assertThat(run.all(Window.class)).hasSize(2);
      assertThat(run.losses()).containsExactly("BEFORE_HOOK");
      Frame step =
          new Frame(Steady.class.getName(), "step", Build.lineOf(Steady.class, "// each step"));
      assertThat(run.kernels())
          .hasSameSizeAs(run.calls())
          .allMatch(op -> frames(op).get(1).equals(step));
    }
  }

  @Test
  void aJvmWithTheAgentIsStartedAndStoppedTwice() {
    try (Running app = App.of(folder, Steady.class).options("start=paused").start()) {
      app.awaitOutput("running");
      assertThat(attach(app, "status")).contains("paused");
      for (int round = 0; round < 2; round++) {
        assertThat(attach(app, "start")).contains("tracing");
        assertThat(attach(app, "stop")).contains("stopped");
      }
      Recorded run = Recorded.of(app.await().succeeded(), folder.resolve("hiptrace-out"));

      assertThat(run.all(Window.class)).hasSize(2);
      assertThat(run.losses()).isEmpty();
      assertThat(run.kernels()).isNotEmpty().hasSameSizeAs(run.calls());
    }
  }
}
