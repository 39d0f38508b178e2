package dev.hiptrace.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hiptrace.Hiptrace;
import dev.hiptrace.gpu.SimulatedJvm;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExamplesTest {
  private final SimulatedJvm jvm = new SimulatedJvm().only(Transpose.class, Hiptrace.class);

  @Test
  void transposeRunsOnEveryDeviceWithoutHiptraceOnTheClassPath() throws Exception {
    jvm.only(Transpose.class).with("HSASIM_GPUS", 3).with("GPU_RUNTIME", "");
    assertThat(jvm.run(Transpose.class, "2").succeeded()).isEqualTo("PASSED: 6 transposes\n");
  }

  @Test
  void olderHipReleasesRunTheCodeThatTheNewestCached(@TempDir Path folder) throws Exception {
    jvm.with("GPU_CODE_CACHE", folder.resolve("new folder"));
    for (String version : List.of("6.3.3", "6.1.0", "6.0.2")) {
      jvm.with("HIP_VERSION", version);
      assertThat(jvm.run(Transpose.class, "1").succeeded()).isEqualTo("PASSED: 2 transposes\n");
      assertThat(jvm.run(Streams.class).succeeded()).startsWith("PASSED");
    }
  }

  @Test
  void annotatedTransposeRunsWithoutTheAgent() throws Exception {
    assertThat(jvm.run(AnnotatedTranspose.class, "2").succeeded())
        .isEqualTo("PASSED: 4 transposes\n");
  }

  @Test
  void profilerControlTimesTenIterations() throws Exception {
    assertThat(jvm.run(ProfilerControl.class, "2", "10").succeeded())
        .matches("(iteration \\d: \\d+\\.\\d{3} ms\n){10}PASSED: .*simulated.*\n");
  }

  @Test
  void streamsResumesAndPausesTheWholeProcessThroughRoctx(@TempDir Path folder) throws Exception {
    Path log = folder.resolve("roctx.log");
    jvm.with("HSASIM_ROCTX_LOG", log).run(Streams.class).succeeded();
    assertThat(Files.readString(log))
        .matches("\\d+\troctxProfilerResume\t\t0\n\\d+\troctxProfilerPause\t\t0\n");
  }

  @Test
  void theCheckRefusesAMatrixThatWasOnlyCopied() {
    Matrices matrices = new Matrices();
    matrices.output.copyFrom(matrices.input);
    assertThatThrownBy(matrices::check).hasMessageEndingWith("wrong at element 1");
  }

  @Test
  void badArgumentsGetOneLine() throws Exception {
    jvm.run(Transpose.class, "many").failed(2, "'many'");
    jvm.run(ProfilerControl.class, "5", "2").failed(2, "stop from start to 10");
  }

  @Test
  void aBadEnvironmentGetsOneLine(@TempDir Path folder) throws Exception {
    Path file = Files.createFile(folder.resolve("file"));
    jvm.with("GPU_CODE_CACHE", file)
        .run(Transpose.class)
        .failed(1, "GPU_CODE_CACHE", file.toString());
    jvm.with("GPU_RUNTIME", "metal").run(Transpose.class).failed(1, "'metal'; use hip or cuda");
    jvm.with("GPU_RUNTIME", " HIP")
        .with("HSASIM_GPUS", 0)
        .run(Transpose.class)
        .failed(1, "hipErrorNoDevice");
  }
}
