package dev.hiptrace.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.it.harness.App;
import dev.hiptrace.it.harness.Build;
import dev.hiptrace.it.harness.Output;
import dev.hiptrace.it.harness.Recorded;
import dev.hiptrace.it.programs.StartAndStop;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * ROCr must not be called while it starts or stops. Here both outlast several of the drain's ticks.
 */
class StartAndStopTest {
  private static final int SLOW_MS = 900;

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"start=on, 1", "start=paused, 0", "mode=annotate, 0"})
  void aFirstCallLongAfterTheLibraryLoadsIsLeftInPeace(String option, int kernels) {
    Recorded run =
        App.of(folder, StartAndStop.class, "late")
            .options(option)
            .env("HSASIM_INIT_MS", SLOW_MS)
            .trace();

    assertThat(run.kernels()).hasSize(kernels);
    assertThat(run.losses()).isEmpty();
  }

  @Test
  void aRuntimeThatIsFoundWhileItStartsIsLeftInPeace() {
    Recorded run =
        App.of(folder, StartAndStop.class, "unseen")
            .flags("-Dvendor.library=" + Build.library("vendor", "vendor"))
            .env("HSASIM_INIT_MS", SLOW_MS)
            .trace();

    assertThat(run.calls("hipModuleGetFunction")).hasSize(1);
  }

  @Test
  void aRuntimeThatNativeCodeStopsIsLeftInPeace() {
    Output output = App.of(folder, StartAndStop.class, "exit").env("HSASIM_EXIT_MS", SLOW_MS).run();

    assertThat(output.exitCode()).as(output.stderr()).isEqualTo(7);
  }
}
