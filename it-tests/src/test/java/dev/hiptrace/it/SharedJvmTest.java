package dev.hiptrace.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.it.harness.App;
import dev.hiptrace.it.harness.Build;
import dev.hiptrace.it.harness.Output;
import dev.hiptrace.it.harness.Recorded;
import dev.hiptrace.it.portable.CriticalRegions;
import dev.hiptrace.it.programs.SelfCompiling;
import dev.hiptrace.it.programs.SharedState;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.Trace;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The agent leaves alone what it shares with the application: classes, jars, JNI's rules and the
 * process.
 */
class SharedJvmTest {
  @TempDir Path folder;

  private App selfCompiling() {
    return App.of(folder, SelfCompiling.class)
        .flags(
            "-XX:+UnlockExperimentalVMOptions",
            "-XX:+EnableJVMCI",
            "--add-modules=jdk.internal.vm.ci")
        .flags("--add-exports=jdk.internal.vm.ci/jdk.vm.ci.runtime=ALL-UNNAMED")
        .flags("--add-exports=jdk.internal.vm.ci/jdk.vm.ci.meta=ALL-UNNAMED");
  }

  @Test
  void aProgramThatCompilesItselfSeesItsOwnBytecode() {
    String untraced = selfCompiling().untraced().run().succeeded().stdout();
    Recorded run = selfCompiling().trace();

    assertThat(run.output().stdout()).isEqualTo(untraced).endsWith(" true\n");
    assertThat(run.notices()).singleElement().asString().contains("JVMCI", "scopes=on");
    assertThat(Recorded.frames(run.calls().getLast()))
        .anyMatch(frame -> frame.methodName().equals("kernel"));
    assertThat(run.calls().stream().filter(ApiCall::pathExact).count())
        .isGreaterThan(run.calls().size() * 9L / 10);
    assertThat(selfCompiling().options("scopes=on,out=changed").run().succeeded().stdout())
        .isNotEqualTo(untraced);
  }

  @ParameterizedTest
  @ValueSource(ints = {8, 17, 25})
  void noJniFunctionIsCalledInsideACriticalRegion(int release) {
    // Other collectors pin the array, and the JVM then checks nothing.
    Recorded run =
        App.of(folder, CriticalRegions.class)
            .plainJvm()
            .jdk(release)
            .flags("-Xcheck:jni", "-XX:+AllowUserSignalHandlers", "-XX:+UseSerialGC")
            .flags("-Djni.library=" + Build.library("leaves", "leaves"))
            .trace();

    assertThat(run.output().stdout().lines())
        .allMatch(line -> line.contains("AllowUserSignalHandlers"));
    assertThat(run.output().stderr().lines()).hasSize(1);
    String line = "upload:" + Build.lineOf(CriticalRegions.class, "// in a region");
    assertThat(run.calls())
        .hasSize(6)
        .allMatch(call -> call.pathExact() && call.path().orElseThrow().toString().contains(line));
    assertThat(run.calls())
        .extracting(call -> call.thread().orElseThrow())
        .containsOnly("main", "uploader");
  }

  @Test
  void aJarThatTheApplicationIsReadingStaysOpen() throws IOException {
    Path jar = folder.resolve("job.jar");
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
      for (Class<?> type : List.of(SharedState.Job.class, SharedState.Step.class)) {
        String name = type.getName().replace('.', '/') + ".class";
        out.putNextEntry(new JarEntry(name));
        try (InputStream in = ClassLoader.getSystemResourceAsStream(name)) {
          in.transferTo(out);
        }
      }
      out.putNextEntry(new JarEntry("data"));
      out.write(new byte[100_000]);
    }

    assertThat(App.of(folder, SharedState.class, "jar", jar).run().succeeded().stdout())
        .isEqualTo("step\n100000\n");
  }

  /** Each of these reads properties once, which an application may set in its code. */
  @ParameterizedTest
  @ValueSource(ints = {8, 17, 25})
  void theJdksOnceOnlySettingsAreLeftUnread(int release) {
    // JDK 8 chooses its locale data when it links a lambda that boxes a value.
    String locale = release == 8 ? "" : "sun.util.locale.provider.LocaleProviderAdapter|";
    String once =
        " ("
            + locale
            + "java.security.Security|java.util.logging.LogManager"
            + "|java.util.concurrent.ForkJoinPool|java.nio.file.TempFileHelper|java.io.File.TempDirectory"
            + "|sun.net.InetAddressCachePolicy|java.lang.management.ManagementFactory) ";
    App app =
        App.of(folder, CriticalRegions.class)
            .jdk(release)
            .flags("-verbose:class", "-Djni.library=" + Build.library("leaves", "leaves"));
    Function<Output, List<String>> loaded =
        output ->
            Pattern.compile(once)
                .matcher(output.succeeded().stdout())
                .results()
                .map(found -> found.group(1))
                .toList();
    Output traced = app.run();

    assertThat(traced.stdout()).contains("SingleChronicleQueue");
    assertThat(loaded.apply(traced)).isSubsetOf(loaded.apply(app.untraced().run()));
  }

  @Test
  void aForkedChildDoesNotKeepADeadJvmAlive() {
    Output output =
        App.of(folder, SharedState.class, "fork")
            .flags("-Dvendor.library=" + Build.library("vendor", "vendor"))
            .run()
            .succeeded();
    ProcessHandle child = ProcessHandle.of(Long.parseLong(output.stdout().strip())).orElseThrow();
    try {
      Recorded run = Recorded.of(output, folder.resolve("hiptrace-out"));

      assertThat(child.isAlive()).isTrue();
      assertThat(run.trace().state()).isEqualTo(Trace.State.DIED);
      assertThat(run.calls()).hasSize(2);
    } finally {
      child.destroyForcibly();
    }
  }

  @Test
  void aNetworkSettingThatMayComeTooLateIsPointedOut() {
    assertThat(App.of(folder, SharedState.class, "network").trace().output().agentLines())
        .hasSize(2)
        .last()
        .asString()
        .contains("java.net.preferIPv4Stack", "-D");
  }

  /** The shell names the folder, so that this JVM's own locale does not matter. */
  @ParameterizedTest
  @ValueSource(ints = {8, 25})
  void aWorkingFolderThatJavaCannotSpellGetsTheTrace(int release) {
    String enter =
        "d=$(printf 'gr\\303\\266\\303\\237e'); mkdir $d; ln -s $d link; cd $d; exec \"$@\"";
    Output output =
        App.of(folder, CriticalRegions.class)
            .jdk(release)
            .flags("-Djni.library=" + Build.library("leaves", "leaves"))
            .env("LC_ALL", "C")
            .through("sh", "-c", enter, "sh")
            .run()
            .succeeded();

    assertThat(output.agentLines())
        .singleElement()
        .asString()
        .contains("tracing to " + folder + "/größe/hiptrace-out/");
    assertThat(folder.toFile().list()).hasSize(2);
    assertThat(Output.of("cp", "-r", folder.resolve("link/hiptrace-out"), folder).exitCode())
        .isZero();
    assertThat(Recorded.of(output, folder.resolve("hiptrace-out")).calls()).hasSize(6);
  }
}
