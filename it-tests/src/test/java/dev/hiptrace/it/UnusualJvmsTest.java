package dev.hiptrace.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.it.harness.App;
import dev.hiptrace.it.harness.Build;
import dev.hiptrace.it.harness.Output;
import dev.hiptrace.it.harness.Recorded;
import dev.hiptrace.it.portable.Training;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UnusualJvmsTest {
  @TempDir Path folder;

  @Test
  void ffmAsAPreviewOnJdk21IsTraced() {
    Path source = Build.ROOT.resolve("it-tests/src/test/resources/dev/hiptrace/it/PreviewFfm.java");
    Output.of(
            Build.jdk(21).resolve("bin/javac"),
            "--enable-preview",
            "--release",
            21,
            "-d",
            folder,
            source)
        .succeeded();

    Recorded run = new App(folder, List.of("PreviewFfm")).jdk(21).flags("--enable-preview").trace();

    assertThat(run.output().stdout()).isEqualTo("0\n101\n0\n");
    assertThat(run.output().stderr().lines()).hasSize(1);
    assertThat(run.notices()).isEmpty();
    assertThat(run.calls())
        .extracting(
            call -> Recorded.frames(call).getLast().methodName() + " " + call.result().getAsInt())
        .containsExactly("plain 0", "trivial 101", "unbound 0");
  }

  @Test
  void aJvmWithoutHotSpotsTablesGetsOneLineAndRunsOn() {
    Output output =
        App.of(folder, Training.class)
            .flags("-Djni.library=" + Build.library("portable", "portable"))
            .env("LD_PRELOAD", Build.library("not_hotspot", "not_hotspot"))
            .run()
            .succeeded();

    assertThat(output.stdout()).isEqualTo("101\n");
    assertThat(output.stderr())
        .isEqualTo(
            "hiptrace: this JVM lacks HotSpot's table of thread fields; use one that is built on HotSpot. Tracing is off.\n");
    assertThat(folder).isEmptyDirectory();
  }
}
