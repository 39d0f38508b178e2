package dev.hiptrace.it.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.acme.torch.Hoarding;
import com.acme.torch.Main;
import com.acme.torch.Requests;
import dev.hiptrace.it.harness.Build;
import dev.hiptrace.it.harness.Recorded;
import dev.hiptrace.it.harness.Running;
import dev.hiptrace.trace.GpuOp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** PyTorch through JavaCPP. If TRACES names a folder, the traces stay there. */
class TorchCheck {
  private static final String GRAPH = "graph-" + TorchTraces.REPLAYS;

  private static final String HOARDING = "hoarding";
  private static final String REQUESTS = "requests";

  /** The long training outlasts the budget for walks, and the count of queries. */
  private static final List<String> WORKLOADS = List.of("train-10", "train-100", GRAPH, "nvtx-3");

  private static final Map<String, Running> RUNNING = new HashMap<>();
  private static Path traces;
  private static Contender traced;
  private static Contender profiled;

  /** All at once, since PyTorch takes seconds to start. */
  @BeforeAll
  static void startPrograms(@TempDir Path scratch) throws IOException {
    traces = Path.of(System.getenv().getOrDefault("TRACES", scratch.toString()));
    for (String workload : WORKLOADS) {
      Path folder = Files.createDirectories(traces.resolve(workload));
      Object[] arguments = workload.split("-", -1);
      RUNNING.put(workload, new Running(GpuHost.java(folder, "", Main.class, arguments)));
    }
    Path hoarding = Files.createDirectories(traces.resolve(HOARDING));
    RUNNING.put(HOARDING, new Running(GpuHost.java(hoarding, "", Hoarding.class)));
    Path requests = Files.createDirectories(traces.resolve(REQUESTS));
    RUNNING.put(REQUESTS, new Running(GpuHost.java(requests, "", Requests.class)));
    traced = new Contender(Setup.parse("hiptrace"), TorchLoops.class, Contender.FOUR_CORES);
    profiled = new Contender(Setup.parse("profiler"), TorchLoops.class, Contender.FOUR_CORES);
  }

  @AfterAll
  static void endPrograms() {
    RUNNING.values().forEach(Running::close);
    traced.close();
    profiled.close();
  }

  private static Recorded trace(String workload) {
    Recorded run = Recorded.of(RUNNING.get(workload).await().succeeded(), traces.resolve(workload));
    System.out.printf("%s: %s, notices %s%n", workload, run.output().stdout(), run.notices());
    assertThat(run.losses()).isEmpty();
    assertThat(run.output().stdout()).containsPattern("result -?\\d");
    return run;
  }

  @ParameterizedTest
  @ValueSource(strings = {"train-10", "train-100"})
  void trainingHasTheUsersLinesWithBackwardUnderItsCall(String workload) {
    TorchTraces.assertUsersLinesWithBackwardUnderItsCall(trace(workload));
  }

  @Test
  void kernelCountsAndTimesAgreeWithPyTorchsProfiler() throws IOException {
    // Kernels seem longer while another process has the GPU.
    RUNNING.values().forEach(Running::await);
    traced.ask("steps", "train");
    profiled.ask("train", 500);
    TorchKernels expected = TorchKernels.NONE;
    for (int turn = 0; turn < 6; turn++) {
      traced.ask("train", 200);
      expected = expected.plus(TorchKernels.profile(profiled, "train", 0, 200).seen());
    }
    long steps = (long) traced.ask("steps", "train");
    traced.end();
    System.out.println("PyTorch's profiler: " + expected);
    TorchKernels seen = TorchKernels.traced(traced.trace(), "train", steps);
    System.out.println("hiptrace: " + seen);

    assertThat(expected.kernels()).isPositive();
    assertThat(seen.kernelsInStep()).isCloseTo(expected.kernelsInStep(), withinPercentage(1));
    assertThat(seen.nsInStep()).isCloseTo(expected.nsInStep(), withinPercentage(1));
  }

  @Test
  void correctTrainingHasAPoolAndTensorsThatAreKeptAreGrowth() {
    TorchTraces.assertAPoolAndNoLeak(trace("train-100"));
    assertThat(Build.hiptrace("findings", trace(HOARDING).trace().folder()).succeeded().stdout())
        .containsPattern("1\\. .*\\[growing-memory]")
        .containsPattern("more each second\\. .*the real owner may be another");
  }

  @Test
  void aRequestHasItsWholeStepWithBackwardAndTheSlowOneIsNamed() {
    Recorded run = trace(REQUESTS);
    List<GpuOp> tagged = run.kernels().stream().filter(op -> !op.context().isEmpty()).toList();
    Map<String, Long> kernels = GpuHost.count(tagged, op -> op.context().get("request"));
    String summary =
        Build.hiptrace("summary", "--by", "request", "--top", "1", run.trace().folder())
            .succeeded()
            .stdout();
    System.out.println(summary);

    assertThat(kernels).hasSize(Requests.COUNT);
    assertThat(kernels.values()).containsOnly(kernels.get("r0"));
    assertThat(tagged).anyMatch(GpuOp::forWaitingThread);
    long firstNs = tagged.stream().mapToLong(GpuOp::beginNs).min().orElseThrow();
    assertThat(run.kernels().stream().filter(op -> op.beginNs() >= firstNs).count())
        .isEqualTo(tagged.size());
    assertThat(summary)
        .containsPattern("r" + Requests.SLOW + " +host code: sleeping at Requests.serve");
  }

  @Test
  void aGraphsOpsHaveTheModelsLinesBesideTheReplays() {
    TorchTraces.assertGraphHasTheModelsLines(trace(GRAPH));
  }

  @Test
  void withNvtxTheSummaryHasARowForEachOperator() throws IOException {
    TorchTraces.assertARowForEachOperator(trace("nvtx-3"));
  }
}
