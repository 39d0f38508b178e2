package dev.hiptrace.replay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.trace.encoding.StatusWord;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DoctorTest {
  @TempDir Path folder;

  @Test
  void saysWhyThereIsNoTrace() {
    assertThat(Output.ok("doctor", folder).out()).contains("no trace in", "-javaagent");
  }

  @Test
  void saysThatNoRuntimeWasLoaded() throws IOException {
    new Recording(folder).close();
    assertThat(Output.ok("doctor", folder).out()).contains("0 calls", "never loaded HIP or CUDA");
  }

  @Test
  void saysThatTracingWasNeverResumed() throws IOException {
    try (Recording app = new Recording(folder).simulated()) {
      app.trace.status(StatusWord.WINDOW_BEGIN_NS, 0);
    }
    assertThat(Output.ok("doctor", folder).out()).contains("paused all the time");
  }

  @Test
  void blamesNothingForWhatAFilterLeftOut() throws IOException {
    new Recording(folder).close();
    assertThat(Output.ok("doctor", "--latest", "--thread", "worker", folder).out())
        .contains("that pass the filter", "--thread worker")
        .doesNotContain("problem");
  }

  @Test
  void namesTheJdkAndAMissingAgent() {
    assertThat(Output.ok("doctor").out())
        .contains("Java " + Runtime.version())
        .containsPattern("problem +no agent at");
  }
}
