package dev.hiptrace.junit;

import static dev.hiptrace.junit.Bench.GPU;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.foreign.MemorySegment;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Two tests whose blocks run at the same time, and share a thread. */
@ExtendWith(HiptraceExtension.class)
@Execution(ExecutionMode.CONCURRENT)
class ParallelTest {
  private static final CyclicBarrier BOTH = new CyclicBarrier(2);
  private static final ExecutorService SHARED = Executors.newSingleThreadExecutor();

  @AfterAll
  static void stop() {
    SHARED.close();
  }

  private static GpuWork together(GpuRecorder gpu, int launches, boolean frees) {
    return gpu.capture(
        () -> {
          BOTH.await(2, MINUTES);
          Bench.launch(launches);
          SHARED.submit(() -> Bench.launch(launches)).get();
          MemorySegment buffer = GPU.allocate(64);
          if (frees) {
            GPU.free(buffer);
          }
          GPU.synchronize();
          BOTH.await(2, MINUTES);
        });
  }

  @Test
  void oneHasItsOwnWork(GpuRecorder gpu) {
    GpuWork work = together(gpu, 3, true);

    work.assertLaunchesAtMost(6).assertSyncsAtMost(1).assertNothingLeaked();
    assertThatThrownBy(() -> work.assertLaunchesAtMost(5)).hasMessageContaining("had 6:");
    assertThatThrownBy(() -> work.assertNoFinding("idle-host"))
        .hasMessageContainingAll("Cannot tell", "@Isolated");
  }

  @Test
  void andSoHasTheOther(GpuRecorder gpu) {
    GpuWork work = together(gpu, 50, false);

    assertThatThrownBy(() -> work.assertLaunchesAtMost(99)).hasMessageContaining("had 100:");
    assertThatThrownBy(work::assertNothingLeaked).hasMessageContaining("1  device buffer of 64 B");
  }
}
