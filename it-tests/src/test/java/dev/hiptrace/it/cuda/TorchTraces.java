package dev.hiptrace.it.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import com.acme.torch.CapturedForward;
import com.acme.torch.Main;
import com.acme.torch.Training;
import com.acme.torch.Transformer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.hiptrace.it.harness.Build;
import dev.hiptrace.it.harness.Recorded;
import dev.hiptrace.trace.Callers;
import dev.hiptrace.trace.Frame;
import dev.hiptrace.trace.GpuOp;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** What the traces of {@link Main}'s workloads must show, fresh from a GPU or recorded. */
final class TorchTraces {
  static final int REPLAYS = 10;

  private TorchTraces() {}

  static void assertUsersLinesWithBackwardUnderItsCall(Recorded run) {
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
        "%.3f%% of GPU time has a line of the user's; the worker has %.1f%%,"
            + " and %.3f%% of that is under backward()%n",
        own, workers, underBackward);

    assertThat(own).isGreaterThanOrEqualTo(99);
    assertThat(workers).isGreaterThan(30);
    assertThat(underBackward).isGreaterThanOrEqualTo(99);
  }

  static void assertAPoolAndNoLeak(Recorded run) {
    assertThat(Build.hiptrace("findings", "--all", run.trace().folder()).succeeded().stdout())
        .contains("[framework-pool]")
        .doesNotContain("[leaked-", "[growing-memory]");
  }

  static void assertGraphHasTheModelsLines(Recorded run) {
    List<GpuOp> ops = run.all(GpuOp.class).stream().filter(GpuOp::inGraph).toList();
    Map<String, Long> byLine = GpuHost.count(ops, TorchTraces::lineOfModel);
    System.out.println("The graph's ops by the line that captured them: " + byLine);

    assertThat(ops.stream().map(Recorded::frames).distinct())
        .isNotEmpty()
        .allMatch(path -> path.contains(line(CapturedForward.class, "run", "replay.call()")));
    assertThat(byLine).doesNotContainKey("none").hasSizeGreaterThan(8);
    assertThat(byLine.values()).allMatch(count -> count % REPLAYS == 0);
    assertThat(
            ops.stream()
                .filter(op -> op.name().orElse("").contains("Gelu"))
                .map(TorchTraces::lineOfModel)
                .distinct())
        .containsExactly("line " + Build.lineOf(Transformer.class, "gelu(hidden)"));
  }

  static void assertARowForEachOperator(Recorded run) throws IOException {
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
