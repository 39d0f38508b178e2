package dev.hiptrace.it;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.hiptrace.it.harness.App;
import dev.hiptrace.it.harness.Build;
import dev.hiptrace.it.harness.Output;
import dev.hiptrace.it.harness.Recorded;
import dev.hiptrace.it.harness.Running;
import dev.hiptrace.it.portable.Observer;
import dev.hiptrace.it.portable.Server;
import dev.hiptrace.it.portable.Training;
import dev.hiptrace.trace.JvmPause;
import dev.hiptrace.trace.ThreadRecord;
import dev.hiptrace.trace.TimedRange;
import dev.hiptrace.trace.Trace;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import net.bytebuddy.jar.asm.ClassReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The same jar gives the same trace on every supported JDK. */
@ParameterizedClass
@ValueSource(ints = {8, 11, 17, 21, 25})
class JdksTest {
  @Parameter int release;
  @TempDir Path folder;

  private App jna(Class<?> main) {
    return App.of(folder, main).jdk(release);
  }

  private App jni(Class<?> main) {
    return jna(main).flags("-Djni.library=" + Build.library("portable", "portable"));
  }

  /** The frames in the program's own class, outermost first. */
  private static String linesIn(Class<?> program, ThreadRecord record) {
    return Recorded.frames(record).stream()
        .filter(frame -> frame.className().equals(program.getName()))
        .map(frame -> frame.methodName() + ":" + frame.line())
        .collect(Collectors.joining(" "));
  }

  private static String training(String method, String text) {
    return method + ":" + Build.lineOf(Training.class, text);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void callsAreCountedAndTiedToTheirLines(boolean usesJni) {
    Recorded run = (usesJni ? jni(Training.class) : jna(Training.class)).plainJvm().trace();

    assertThat(run.output().stdout()).isEqualTo("101\n");
    assertThat(run.output().stderr())
        .isEqualTo("hiptrace: tracing to " + run.trace().folder() + "\n");
    assertThat(run.losses()).isEmpty();
    assertThat(run.notices())
        .hasSize(release < 16 ? 1 : 0)
        .allMatch(text -> text.contains("sampled less often"));
    assertThat(run.trace().process().get("javaVersion"))
        .startsWith(release == 8 ? "1.8" : release + "");
    String epoch =
        training("lambda$main$0", "training.epoch()") + " " + training("epoch", "  step();") + " ";
    assertThat(
            run.kernels().stream()
                .collect(groupingBy(op -> linesIn(Training.class, op), counting())))
        .containsOnly(
            entry(epoch + training("step", "// forward"), (long) Training.STEPS),
            entry(epoch + training("step", "// backward"), (long) Training.STEPS),
            entry(training("main", ".invoke(") + " " + training("evaluate", "// evaluate"), 1L));
    assertThat(run.calls("hipModuleLaunchKernel")).hasSameSizeAs(run.kernels());
    assertThat(run.calls("hipSetDevice"))
        .singleElement()
        .matches(call -> call.result().getAsInt() == 101);
    assertThat(run.calls().stream().flatMap(call -> Recorded.frames(call).stream()).distinct())
        .as("frames that only some JDKs have")
        .noneMatch(
            frame -> frame.className().matches(".*\\$Lambda.*|(sun|jdk.internal)\\.reflect.*"));

    assertThat(run.ownRanges())
        .extracting(TimedRange::name)
        .containsExactlyInAnyOrder(Training.class.getName() + ".epoch", "evaluation");
    assertThat(run.ranges("Training.step")).hasSize(Training.STEPS);
    assertThat(run.kernels())
        .filteredOn(op -> op.thread().orElseThrow().equals("trainer"))
        .hasSize(2 * Training.STEPS)
        .allMatch(op -> op.externalId().getAsLong() == 42);
    assertThat(run.all(JvmPause.class)).isNotEmpty();
  }

  @Test
  void theApplicationCannotTellAndTheJvmHasNothingToSay() {
    // The last flag is for AMD's compiler, which replaces the JVM's signal handlers for a while.
    String[] checks = {"-Xcheck:jni", "-Xverify:all", "-XX:+AllowUserSignalHandlers"};
    Output untraced = jni(Observer.class).flags(checks).withoutNativeAccess().untraced().run();
    Output traced = jni(Observer.class).flags(checks).withoutNativeAccess().run();

    assertThat(untraced.stdout()).contains("HIP error 101", "java.home=");
    // JDK 8 itself adds every agent's jar to java.class.path.
    assertThat(release == 8 ? traced.stdout().replace(":" + Build.AGENT, "") : traced.stdout())
        .isEqualTo(untraced.stdout());
    assertThat(traced.exitCode()).isEqualTo(untraced.exitCode()).isEqualTo(3);
    assertThat(traced.agentLines()).hasSize(1);
    assertThat(traced.stderr().replace(traced.agentLines().getFirst() + "\n", ""))
        .isEqualTo(untraced.stderr());
    assertThat(Recorded.of(traced, folder.resolve("hiptrace-out")).kernels()).hasSize(2);
  }

  @Test
  void aKilledJvmLeavesItsCallsInTheQueueAndTheRings() {
    try (Running app = jni(Server.class).start()) {
      app.send("3000\nflush\n500");
      app.awaitOutput("total 3500.");
    }
    Recorded run = Recorded.of(new Output(0, "", ""), folder.resolve("hiptrace-out"));

    assertThat(run.trace().state()).isEqualTo(Trace.State.DIED);
    assertThat(run.trace().folder().resolve("queue-1")).exists();
    assertThat(run.calls("hipModuleLaunchKernel")).hasSize(3500);
    assertThat(run.kernels()).hasSizeGreaterThanOrEqualTo(3000);
  }

  @Test
  void aRunningJvmIsTracedFromAttachToStop() {
    Path out = folder.resolve("attached");
    try (Running app = jni(Server.class).untraced().start()) {
      app.send("5");
      app.awaitOutput("total 5.");
      Build.hiptrace("attach", app.pid(), "start", "out=" + out).succeeded();
      app.send("100");
      app.awaitOutput("total 105.");
      Build.hiptrace("attach", app.pid(), "stop").succeeded();
      app.send("7");
      Recorded run = Recorded.of(app.await().succeeded(), out);

      assertThat(run.losses()).containsExactly("BEFORE_HOOK");
      assertThat(run.kernels())
          .hasSize(100)
          .allMatch(
              op ->
                  linesIn(Server.class, op)
                      .endsWith("serve:" + Build.lineOf(Server.class, "// each request")));
    }
  }

  @Test
  void theFlightRecorderIsUsedOrSaidToBeMissing() {
    Recorded run = jni(Training.class).options("jvmEvents=jfr,domains=ops,samples=off").trace();

    boolean streams = release >= 17;
    assertThat(
            run.all(JvmPause.class).stream()
                .anyMatch(pause -> pause.cause() == JvmPause.Cause.SAFEPOINT))
        .isEqualTo(streams);
    assertThat(run.notices())
        .isEqualTo(
            streams
                ? List.of()
                : List.of("jvmEvents=jfr needs JDK 17 or later; only GC pauses are traced."));
  }

  @Test
  void theRewrittenLibrariesLink() throws Exception {
    List<Object> command = new ArrayList<>(List.of(Build.jdk(release).resolve("bin/java")));
    if (release > 8) {
      command.add("--add-exports=java.base/sun.nio.ch=ALL-UNNAMED");
      command.add("--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED");
    }
    Path asm =
        Path.of(ClassReader.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    command.addAll(List.of("-cp", Build.ROOT.resolve("agent/target/classes") + ":" + asm));
    command.addAll(List.of("dev.hiptrace.packaging.LinkCheck", Build.AGENT));

    Output.of(command.toArray()).succeeded();
  }
}
