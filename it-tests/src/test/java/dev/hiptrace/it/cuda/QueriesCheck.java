package dev.hiptrace.it.cuda;

import static jcuda.driver.JCudaDriver.cuCtxSetCurrent;
import static jcuda.driver.JCudaDriver.cuStreamSynchronize;
import static jcuda.runtime.JCuda.cudaGetDevice;
import static jcuda.runtime.JCuda.cudaGetDeviceCount;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.it.harness.Recorded;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.GpuOp;
import java.nio.file.Path;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import jcuda.driver.CUfunction;
import jcuda.driver.CUstream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Threads that ask for their device between launches, as frameworks do. */
class QueriesCheck {
  private static final int THREADS = 8;
  private static final int LAUNCHES = 2000;
  private static final int QUERIES_PER_LAUNCH = 20;

  @TempDir Path folder;

  static final class Program {
    private Program() {}

    public static void main(String[] arguments) {
      Device device = new Device();
      CUfunction nothing = device.kernel("nothing");
      try (ExecutorService pool = Executors.newFixedThreadPool(THREADS)) {
        for (int i = 1; i <= THREADS; i++) {
          int grid = i;
          pool.execute(() -> work(device, nothing, grid));
        }
      }
      cudaGetDeviceCount(new int[1]);
    }

    /** The pauses make the program outlast several of the agent's ticks. */
    private static void work(Device device, CUfunction kernel, int grid) {
      cuCtxSetCurrent(device.context);
      CUstream stream = Device.stream();
      for (int launch = 0; launch < LAUNCHES; launch++) {
        for (int query = 0; query < QUERIES_PER_LAUNCH; query++) {
          cudaGetDevice(new int[1]);
        }
        Device.launch(kernel, grid, stream);
        LockSupport.parkNanos(500_000);
      }
      cuStreamSynchronize(stream);
    }
  }

  private Recorded trace(String options) {
    Recorded run = GpuHost.traceFully(folder, options, Program.class);
    System.out.println(options + ": " + GpuHost.count(run.calls(), ApiCall::name) + run.notices());
    assertThat(run.kernels().stream().map(GpuOp::correlationId).distinct())
        .hasSize(THREADS * LAUNCHES);
    assertThat(run.calls("cudaGetDeviceCount")).hasSize(1);
    return run;
  }

  @Test
  void aFrequentQueryIsDroppedWithANoticeAndEachOpKeepsItsCall() {
    Recorded run = trace("");

    assertThat(run.calls("cudaGetDevice").size())
        .isBetween(10_000, THREADS * LAUNCHES * QUERIES_PER_LAUNCH * 3 / 4);
    assertThat(run.notices()).anyMatch(text -> text.matches(".*not followed.*cudaGetDevice.*"));
  }

  @Test
  void aStarKeepsEveryCall() {
    Recorded run = trace("api=*");

    assertThat(run.calls("cudaGetDevice")).hasSize(THREADS * LAUNCHES * QUERIES_PER_LAUNCH);
    assertThat(run.notices()).noneMatch(text -> text.contains("not followed"));
  }

  @Test
  void anExcludedQueryIsNeverFollowed() {
    Recorded run = trace("api=!cudaGetDevice");

    assertThat(run.calls("cudaGetDevice")).isEmpty();
    assertThat(run.notices()).noneMatch(text -> text.contains("cudaGetDevice"));
  }
}
