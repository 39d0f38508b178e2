package dev.hiptrace.replay;

import static dev.hiptrace.replay.Recording.MS;
import static dev.hiptrace.replay.Recording.US;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiffTest {
  @TempDir Path folder;

  private Path run(String name, int line, long gemmNs, long tinyNs) throws IOException {
    try (Recording app = new Recording(folder.resolve(name))) {
      app.at("app.Model.forward:" + line).launch("gemm", gemmNs);
      app.at("app.Model.backward:" + line).launch("grad", 100 * MS);
      app.at("app.Model.log:" + line).launch("tiny", tinyNs);
    }
    return folder.resolve(name);
  }

  @Test
  void failsOnACallerThatGrewThoughItsLineMoved() throws IOException {
    Output output =
        Output.of("diff", "--fail-over", "10%", run("a", 1, 10 * MS, US), run("b", 7, 12 * MS, US));

    assertThat(output.exitCode()).isEqualTo(1);
    assertThat(output.out()).containsPattern("10.0 ms +12.0 ms +\\+20.0% .* app.Model.forward\n");
    assertThat(output.err())
        .contains("app.Model.forward: GPU time", "gemm: GPU time")
        .doesNotContain("total");
  }

  @Test
  void passesWithinTheLimitAndIgnoresNoiseInTinyRows() throws IOException {
    Output output =
        Output.ok(
            "diff",
            "--format",
            "json",
            "--fail-over",
            "20",
            run("a", 1, 10 * MS, US),
            run("b", 1, 12 * MS, 9 * US));
    assertThat(output.json().at("/kernels/1/percent").asDouble()).isEqualTo(800);
  }

  @Test
  void anEmptyRunDoesNotPassForAFasterOne() throws IOException {
    new Recording(folder.resolve("empty")).close();
    assertThat(
            Output.of("diff", "--fail-over", "5", run("a", 1, MS, US), folder.resolve("empty"))
                .exitCode())
        .isEqualTo(3);
  }
}
