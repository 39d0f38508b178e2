package dev.hiptrace.it.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.examples.AnnotatedTranspose;
import dev.hiptrace.it.harness.App;
import dev.hiptrace.it.harness.Output;
import dev.hiptrace.it.harness.Recorded;
import dev.hiptrace.trace.Mark;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** NVIDIA's own NVTX libraries, which need no GPU. */
class NvtxTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"12.2, libnvToolsExt.so.1", "13.2, libnvtx3interop.so.1"})
  void rangesAndMarksAreRecordedWithTheirCaller(String release, String library) {
    App app =
        App.of(folder, NvtxApp.class).env("NVTX", Sdk.release(release).resolve("lib/" + library));
    Recorded run = app.trace();

    assertThat(run.ownRanges())
        .extracting(range -> range.group().orElse("") + "/" + range.name())
        .containsExactlyInAnyOrder(
            "/outer",
            "/wide \u00e9\u20ac\ud83d\ude00",
            "/event",
            "/started",
            "/started wide",
            "/",
            "library/registered",
            "wide library/wide registered");
    assertThat(run.all(Mark.class))
        .extracting(Mark::name)
        .containsExactly("mark", "wide mark", "event mark", "wide registered");
    assertThat(run.all(Mark.class).getFirst().ranges()).hasSize(3).startsWith("outer");
    assertThat(run.ownRanges())
        .allMatch(range -> GpuHost.methodIn(NvtxApp.class, range).matches("annotate|handle"));
    assertThat(run.notices()).isEmpty();
    assertThat(run.output().stdout()).isEqualTo(app.untraced().run().succeeded().stdout());
  }

  @Test
  void annotateGivesTheNamedToolOurRangesInTheirOwnDomain() {
    Path tool = folder.resolve("libtool.so");
    Output.of(
            "cc",
            "-shared",
            "-fPIC",
            "-I" + Sdk.release("13.2").resolve("include"),
            "-o",
            tool,
            Sdk.TESTS.resolve("cuda_nvtx_tool.c"))
        .succeeded();
    Output output =
        App.of(folder, AnnotatedTranspose.class, 2)
            .options("mode=annotate")
            .env("NVTX_INJECTION64_PATH", tool)
            .run()
            .succeeded();

    assertThat(output.stdout().lines())
        .containsSequence(
            "hiptrace push dev.hiptrace.examples.AnnotatedTranspose.iteration",
            "hiptrace mark before launch",
            "hiptrace push launch",
            "hiptrace mark after launch",
            "hiptrace push copy out",
            "hiptrace pop",
            "hiptrace pop",
            "hiptrace pop");
  }

  @Test
  void aToolThatCannotBeLoadedIsOneLine() {
    Output output =
        App.of(folder, AnnotatedTranspose.class, 1)
            .options("mode=annotate")
            .env("NVTX_INJECTION64_PATH", "/no/tool.so")
            .run()
            .succeeded();

    assertThat(output.agentLines()).filteredOn(line -> line.contains("/no/tool.so")).hasSize(1);
    assertThat(output.stdout()).startsWith("PASSED");
  }
}
