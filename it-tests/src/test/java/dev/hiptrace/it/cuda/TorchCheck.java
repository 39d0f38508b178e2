package dev.hiptrace.it.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.acme.torch.CapturedForward;
import com.acme.torch.Main;
import com.acme.torch.Training;
import com.acme.torch.Transformer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.hiptrace.it.harness.Build;
import dev.hiptrace.it.harness.Recorded;
import dev.hiptrace.it.harness.Running;
import dev.hiptrace.trace.Callers;
import dev.hiptrace.trace.Frame;
import dev.hiptrace.trace.GpuOp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** PyTorch through JavaCPP. If TRACES names a folder, the traces stay there. */
class TorchCheck {
  private static final int REPLAYS = 10;

  /** The long training outlasts the budget for walks, and the count of queries. */
  private static final List<String> WORKLOADS =
      List.of("train-10", "train-100", "graph-" + REPLAYS, "nvtx-3");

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
    Recorded run = trace(workload);
    List<GpuOp> ops = run.all(GpuOp.class);
    Callers callers = new Callers();
    ops.forEach(op -> callers.add(Recorded.frames(op)));
    long javaThread = run.ranges("step").getFirst().threadId();
    Predicate<GpuOp> isWorkers = op -> op.threadId() != javaThread;
    Frame backward = line(Training.class, "step", "loss.backward()");

    double own =
        share(ops, op -> op.path().isPresent() && isOwn(callers.callerOf(Recorded.frames(op))));
    double workers = share(ops, isWorkers);
    double underBackward =
        share(
            ops.stream().filter(isWorkers).toList(),
            op -> op.forWaitingThread() && Recorded.frames(op).contains(backward));
    System.out.printf(
        "%s: %.3f%% of GPU time has a line of the user's; the worker has %.1f%%,"
            + " and %.3f%% of that is under backward()%n",
        workload, own, workers, underBackward);

    assertThat(own).isGreaterThanOrEqualTo(99);
    assertThat(workers).isGreaterThan(30);
    assertThat(underBackward).isGreaterThanOrEqualTo(99);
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
  void aGraphsOpsHaveTheModelsLinesBesideTheReplays() {
    List<GpuOp> ops =
        trace("graph-" + REPLAYS).all(GpuOp.class).stream().filter(GpuOp::inGraph).toList();
    Map<String, Long> byLine = GpuHost.count(ops, TorchCheck::lineOfModel);
    System.out.println("The graph's ops by the line that captured them: " + byLine);

    assertThat(ops.stream().map(Recorded::frames).distinct())
        .isNotEmpty()
        .allMatch(path -> path.contains(line(CapturedForward.class, "run", "replay.call()")));
    assertThat(byLine).doesNotContainKey("none").hasSizeGreaterThan(8);
    assertThat(byLine.values()).allMatch(count -> count % REPLAYS == 0);
    assertThat(
            ops.stream()
                .filter(op -> op.name().orElse("").contains("Gelu"))
                .map(TorchCheck::lineOfModel)
                .distinct())
        .containsExactly("line " + Build.lineOf(Transformer.class, "gelu(hidden)"));
  }

  @Test
  void withNvtxTheSummaryHasARowForEachOperator() throws IOException {
    Recorded run = trace("nvtx-3");
    String summary =
        Build.hiptrace("summary", "--format", "json", run.trace().folder()).succeeded().stdout();
    Map<String, JsonNode> rows = new HashMap<>();
    for (JsonNode row : new ObjectMapper().readTree(summary).get("ranges")) {
      rows.put(row.get("name").asText(), row);
    }
    long products =
        run.ownRanges().stream().filter(range -> range.name().startsWith("aten::mm,")).count();
    System.out.printf(
        "%d ranges make %d rows; %d are %s%n",
        run.ownRanges().size(), rows.size(), products, rows.get("aten::mm"));

    assertThat(rows.size()).isBetween(20, 400);
    assertThat(rows.keySet())
        .contains("aten::mm", "aten::gelu", "aten::gelu_backward")
        .noneMatch(name -> name.contains("op_id"));
    assertThat(rows.get("aten::mm").get("count").asLong()).isEqualTo(products);
    assertThat(rows.get("aten::mm").get("cost").get("ops").asLong())
        .isGreaterThanOrEqualTo(products);
  }

  /** The innermost one on the op's capture path. */
  private static String lineOfModel(GpuOp op) {
    return op.capturePath().stream()
        .flatMap(path -> path.frames().reversed().stream())
        .filter(frame -> frame.className().startsWith(Transformer.class.getName()))
        .map(frame -> "line " + frame.line())
        .findFirst()
        .orElse("none");
  }

  private static Frame line(Class<?> owner, String method, String text) {
    return new Frame(owner.getName(), method, Build.lineOf(owner, text));
  }

  private static boolean isOwn(Frame frame) {
    return frame.className().startsWith(Main.class.getPackageName()) && frame.line() > 0;
  }

  /** In percent of the ops' time. */
  private static double share(List<GpuOp> ops, Predicate<GpuOp> chosen) {
    return 100.0 * timeNs(ops.stream().filter(chosen).toList()) / timeNs(ops);
  }

  private static long timeNs(List<GpuOp> ops) {
    return ops.stream().mapToLong(op -> op.endNs() - op.beginNs()).sum();
  }
}
