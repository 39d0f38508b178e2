package dev.hiptrace.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.it.harness.App;
import dev.hiptrace.it.harness.Build;
import dev.hiptrace.it.harness.Needs;
import dev.hiptrace.it.harness.OnHipReleases;
import dev.hiptrace.it.harness.Output;
import dev.hiptrace.it.harness.Recorded;
import dev.hiptrace.it.programs.Families;
import dev.hiptrace.it.programs.Introspection;
import dev.hiptrace.it.programs.NoGpu;
import dev.hiptrace.it.programs.UsesUnsafe;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The application must not be able to tell that it is traced. */
class HarmlessnessTest {
  @TempDir Path folder;

  @OnHipReleases(from = "6.3.3")
  void outputExceptionsReflectionErrorsAndPropertiesAreTheSame(String version) throws IOException {
    // Chronicle, left alone, would copy these into the JVM's properties.
    Files.writeString(folder.resolve("system.properties"), "leaked=yes\n");

    // With the quick start's archive, the JVM itself leaves a property that any agent causes.
    Output untraced = App.of(folder, Introspection.class).plainJvm().hip(version).untraced().run();
    Output traced = App.of(folder, Introspection.class).plainJvm().hip(version).run();

    assertThat(untraced.stdout())
        .contains("NullPointerException", "HIP error", "errno 1234", "101 101 0");
    assertThat(traced.stdout()).isEqualTo(untraced.stdout());
    assertThat(traced.exitCode()).isEqualTo(untraced.exitCode()).isEqualTo(3);
    assertThat(traced.stderr().lines())
        .singleElement()
        .asString()
        .startsWith("hiptrace: tracing to");
    Recorded run = Recorded.of(traced, folder.resolve("hiptrace-out"));
    assertThat(run.ranges("Introspection$Launcher.launchAndFail"))
        .as("ranges that ended in an exception")
        .hasSize(2);
    assertThat(run.calls("hipGetLastError"))
        .extracting(call -> call.result().getAsInt())
        .startsWith(101, 0);
  }

  @Test
  void theJvmsWarningsAreNeitherCausedNorHidden() {
    Output untraced =
        App.of(folder, UsesUnsafe.class).withoutNativeAccess().untraced().run().succeeded();
    Output traced = App.of(folder, UsesUnsafe.class).withoutNativeAccess().run().succeeded();

    assertThat(untraced.stderr()).contains("restricted method", "sun.misc.Unsafe::allocateMemory");
    assertThat(traced.stderr())
        .isEqualTo(traced.agentLines().getFirst() + "\n" + untraced.stderr());
  }

  @Test
  void theAgentPassesTheJvmsOwnChecks() {
    Output output =
        App.of(folder, Families.class)
            .flags("-Xcheck:jni", "-Xverify:all", "-XX:+AllowUserSignalHandlers")
            .run()
            .succeeded();

    // The last flag is for AMD's compiler, which replaces the JVM's signal handlers for a while.
    assertThat(output.stdout().lines().filter(line -> !line.contains("AllowUserSignalHandlers")))
        .hasSize(1);
    assertThat(output.stderr().lines()).hasSize(1);
  }

  @Test
  void aJvmThatUsesNoGpuGetsNoLineNoFolderAndNoHip() {
    Output output = App.of(folder, NoGpu.class).run().succeeded();

    assertThat(output.stdout()).isEqualTo("3\nHIP loaded: false\n");
    assertThat(output.stderr()).isEmpty();
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void nothingIsBoundConnectedOrSent() throws IOException {
    Needs.strace();
    Path log = folder.resolve("system-calls");
    Output.of(
            "env",
            "TEST_KERNELS=" + Build.kernels(),
            Build.SIMULATE,
            "strace",
            "-f",
            "--seccomp-bpf",
            "-o",
            log,
            "-e",
            "trace=connect,bind,listen,sendto,sendmsg,mkdir",
            Build.JDK.resolve("bin/java"),
            "-javaagent:" + Build.AGENT + "=out=" + folder.resolve("out"),
            "-cp",
            System.getProperty("java.class.path"),
            Families.class.getName())
        .succeeded();

    // The C library asks the name-service cache for the user's name, in any JVM.
    assertThat(Files.readAllLines(log))
        .anyMatch(line -> line.contains("queue-1"))
        .noneMatch(line -> line.matches(".*\\b(bind|listen)\\(.*"))
        .noneMatch(line -> line.contains("connect(") && !line.contains("nscd"))
        .noneMatch(line -> line.contains("AF_INET"));
  }
}
