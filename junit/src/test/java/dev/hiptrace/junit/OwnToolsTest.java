package dev.hiptrace.junit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.tools.BandwidthCommand;
import dev.hiptrace.tools.LatencyCommand;
import dev.hiptrace.tools.TopologyCommand;
import java.io.PrintWriter;
import java.io.Writer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Isolated;
import picocli.CommandLine;

/**
 * The device tools give the GPU no more work than their docs say, since more would bend their
 * figures.
 */
@ExtendWith(HiptraceExtension.class)
@Isolated("A rehearsal turns off the calls of all threads.")
class OwnToolsTest {
  private static final int WARM_UPS = 3;

  private static void run(Object tool, String... arguments) {
    assertThat(
            new CommandLine(tool).setOut(new PrintWriter(Writer.nullWriter())).execute(arguments))
        .isZero();
  }

  @Test
  void bandwidthCopiesOnlyWhatItTimesAndThroughPinnedMemory(GpuRecorder gpu) {
    int copies = WARM_UPS + 20;
    gpu.capture(() -> run(new BandwidthCommand(), "-s", "0", "-d", "1", "-m", "1"))
        .assertCopiedBytesAtMost(copies * (1L << 20))
        .assertSyncsAtMost(copies)
        .assertLaunchesAtMost(0)
        .assertNoFinding("pageable-copy")
        .assertNothingLeaked();
  }

  @Test
  void latencysRehearsalsLaunchNothing(GpuRecorder gpu) {
    gpu.capture(() -> run(new LatencyCommand(), "5"))
        .assertLaunchesAtMost(WARM_UPS + 5)
        .assertCopiedBytesAtMost(0)
        .assertNothingLeaked();
  }

  @Test
  void topologyOnlyAsks(GpuRecorder gpu) {
    gpu.capture(() -> run(new TopologyCommand()))
        .assertLaunchesAtMost(0)
        .assertCopiedBytesAtMost(0)
        .assertNothingLeaked();
  }
}
