package dev.hiptrace.it.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.it.harness.Recorded;
import dev.hiptrace.trace.CounterSample;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Why a kernel is slow, and which one faulted. If TRACES names a folder, the traces stay there. */
class KernelsCheck {
  @TempDir Path scratch;

  private Recorded trace(String name, String options, String method) throws IOException {
    Path traces = Path.of(System.getenv().getOrDefault("TRACES", scratch.toString()));
    Path folder = Files.createDirectories(traces.resolve(name));
    return GpuHost.trace(GpuHost.java(folder, options, KernelCases.class, method));
  }

  @Test
  void threeKernelsGetThreeVerdictsAndOccupancyIsTheDrivers() throws IOException {
    Recorded run = trace("limits", "counters=on", "limits");

    assertThat(run.losses()).isEmpty();
    KernelTraces.assertThreeVerdicts(run);
    assertThat(run.kernels())
        .filteredOn(kernel -> kernel.name().orElseThrow().equals("multiplyAdd"))
        .extracting(kernel -> kernel.blocksPerUnit().orElseThrow())
        .containsOnly(Long.valueOf(run.output().stdout().strip()));
  }

  @Test
  void countersStopForAPauseAndGoOnAfterItWithCupti12() throws IOException {
    String options = "counters=on,cupti=" + System.getenv("CUPTI_12") + "/libcupti.so.12";
    Recorded run = trace("limits-twice", options, "limitsTwice");

    KernelTraces.assertThreeVerdicts(run);
    long middleNs = (run.kernels().get(29).endNs() + run.kernels().get(30).beginNs()) / 2;
    assertThat(run.all(CounterSample.class))
        .anyMatch(sample -> sample.beginNs() > middleNs)
        .noneMatch(sample -> Math.abs(sample.beginNs() - middleNs) < 500_000_000);
  }

  @Test
  void aFaultIsAmongThePendingLines() throws IOException {
    KernelTraces.assertFaultAmongThePendingLines(trace("fault", "", "faults"));
  }

  @Test
  void waitingAfterLaunchesNamesTheFaultingLine() throws IOException {
    KernelTraces.assertFaultingLineAlone(trace("fault-synced", "syncLaunches=on", "faults"));
  }

  @Test
  void migrationsAreChargedToTheKernelsThatWaitedForThem() throws IOException {
    KernelTraces.assertMigrationsAtTheLineAfterTheHost(trace("managed", "", "managed"));
  }

  @Test
  void migrationsAreRecordedOnlyInWindows() throws IOException {
    assertThat(KernelTraces.bytesToDevice(trace("managed-twice", "", "managedTwice")))
        .isEqualTo(2 * KernelCases.TOUCHES * KernelCases.MANAGED_BYTES);
  }
}
