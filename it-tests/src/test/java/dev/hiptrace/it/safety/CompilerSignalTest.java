package dev.hiptrace.it.safety;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.it.harness.App;
import dev.hiptrace.it.harness.OnHipReleases;
import dev.hiptrace.it.harness.Recorded;
import dev.hiptrace.it.programs.Hip;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.io.TempDir;

/**
 * HIP compiles its own kernels as it makes its first queue, and a SIGSEGV meanwhile would crash it.
 */
class CompilerSignalTest {
  @TempDir Path folder;

  /** Does without pause what the agent's threads do now and then. */
  static final class StopsARunningThread {
    private static volatile long spins;

    public static void main(String[] arguments) throws InterruptedException {
      long kernel = Hip.kernel("EmptyKernel");
      Thread busy = Thread.ofPlatform().daemon().start(StopsARunningThread::spin);
      Thread.ofPlatform().daemon().start(() -> keepStopping(busy));
      Thread.sleep(300);
      Hip.launch(kernel, 0);
      Hip.call("hipDeviceSynchronize");
    }

    private static void spin() {
      for (long i = 0; spins >= 0; i++) {
        spins = i;
      }
    }

    /** Compiled code is stopped by a poll that raises SIGSEGV. */
    private static void keepStopping(Thread thread) {
      while (thread.getStackTrace().length > 0 || thread.isAlive()) {
        LockSupport.parkNanos(1_000_000);
      }
    }
  }

  @OnHipReleases
  void theJvmsOwnSignalsDoNotBreakHipsFirstCompilation(String version) {
    Recorded recorded = App.of(folder, StopsARunningThread.class).plainJvm().hip(version).trace();

    assertThat(recorded.kernels()).hasSize(1);
    assertThat(recorded.output().stderr().lines()).hasSize(1);
  }
}
