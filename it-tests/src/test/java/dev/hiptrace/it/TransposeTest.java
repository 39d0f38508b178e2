package dev.hiptrace.it;

import static dev.hiptrace.it.harness.Recorded.arguments;
import static dev.hiptrace.it.harness.Recorded.encloses;
import static dev.hiptrace.it.harness.Recorded.frames;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.hiptrace.examples.Transpose;
import dev.hiptrace.it.harness.App;
import dev.hiptrace.it.harness.Build;
import dev.hiptrace.it.harness.OnHipReleases;
import dev.hiptrace.it.harness.Recorded;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.Direction;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.TimedRange;
import dev.hiptrace.trace.Trace;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The main job, on each release of HIP: the example knows nothing of the agent. */
class TransposeTest {
  private static final long BYTES = 1024 * 1024 * 4;
  private static final List<String> ITERATION =
      List.of(
          "hipSetDevice",
          "hipMalloc",
          "hipMalloc",
          "hipMemcpy",
          "hipModuleLaunchKernel",
          "hipMemcpy",
          "hipFree",
          "hipFree");

  @TempDir Path folder;

  /** hiprtc does not work before 6.3.3, so that release leaves its code object for those. */
  @BeforeAll
  static void compileKernel(@TempDir Path scratch) {
    App.of(scratch, Transpose.class, 1).untraced().run().succeeded();
  }

  @OnHipReleases
  void everyCallAndOpIsTiedToItsJavaLine(String version) {
    // The default length, on one release. The others differ only in how HIP reports.
    boolean whole = version.equals("6.3.3");
    int transposes = 2 * (whole ? 101 : 20);
    App app =
        whole ? App.of(folder, Transpose.class) : App.of(folder, Transpose.class, transposes / 2);
    Recorded run = app.hip(version).trace();

    assertThat(run.output().stdout()).isEqualTo("PASSED: " + transposes + " transposes\n");
    assertThat(run.output().stderr())
        .isEqualTo("hiptrace: tracing to " + run.trace().folder() + "\n");
    assertThat(run.losses()).isEmpty();
    assertThat(run.notices()).isEmpty();
    assertDescribesProcess(run.trace(), version);
    assertThat(run.calls()).hasSize(1 + 2 * 4 + transposes * ITERATION.size());
    assertThat(run.calls())
        .allMatch(call -> call.result().equals(OptionalInt.of(0)) && call.pathExact());
    assertThat(run.calls()).extracting(ApiCall::correlationId).doesNotHaveDuplicates();
    assertThat(run.kernels()).hasSize(transposes);
    assertThat(run.ops(GpuOp.Kind.COPY)).hasSize(2 * transposes);

    Map<Long, List<GpuOp>> ops =
        run.all(GpuOp.class).stream().collect(groupingBy(op -> op.correlationId().orElseThrow()));
    List<TimedRange> iterations = run.ranges("Transpose.iteration");
    assertThat(iterations).hasSize(transposes);
    assertThat(run.ranges("Transpose.main"))
        .singleElement()
        .matches(main -> iterations.stream().allMatch(one -> encloses(main, one)));
    for (int i = 0; i < transposes; i++) {
      TimedRange range = iterations.get(i);
      assertIteration(
          run.calls().stream().filter(call -> encloses(range, call)).toList(), ops, i % 2);
    }
  }

  private static void assertDescribesProcess(Trace trace, String version) {
    assertThat(trace.state()).isEqualTo(Trace.State.FINISHED);
    assertThat(trace.simulated()).isTrue();
    assertThat(trace.process()).containsEntry("javaVersion", Runtime.version().toString());
    assertThat(trace.runtimes().getFirst().get("version"))
        .startsWith(version.replaceAll("(\\.\\d+)\\.\\d+", "$1") + ".");
    assertThat(trace.devices())
        .extracting(device -> device.get("ordinal"))
        .containsExactly("0", "1");
    assertThat(trace.devices()).extracting(device -> device.get("peers")).containsExactly("1", "0");
    assertThat(Instant.EPOCH.plusNanos(trace.toEpochNs(trace.startNs())))
        .isBetween(Instant.now().minusSeconds(300), Instant.now());
  }

  private static void assertIteration(List<ApiCall> calls, Map<Long, List<GpuOp>> ops, int device) {
    assertThat(calls).extracting(ApiCall::name).isEqualTo(ITERATION);
    assertThat(calls).extracting(TransposeTest::lineInIteration).isSorted().doesNotHaveDuplicates();
    assertThat(calls)
        .extracting(call -> call.scopeId().orElseThrow())
        .doesNotHaveDuplicates()
        .allMatch(id -> id >= 1L << 32);
    Object in = arguments(calls.get(1)).get("ptr");
    Object out = arguments(calls.get(2)).get("ptr");
    assertThat(in).isNotEqualTo(0L).isNotEqualTo(out);
    assertThat(arguments(calls.get(0))).containsEntry("deviceId", (long) device);
    assertThat(arguments(calls.get(1))).containsEntry("size", BYTES);
    assertThat(arguments(calls.get(3)))
        .contains(entry("dst", in), entry("sizeBytes", BYTES), entry("kind", 1L));
    assertThat(arguments(calls.get(4)))
        .contains(
            entry("gridDimX", 256L),
            entry("gridDimY", 256L),
            entry("blockDimX", 4L),
            entry("blockDimZ", 1L),
            entry("stream", 0L));
    assertThat(calls.get(4).kernel()).contains("matrixTranspose");
    assertThat(arguments(calls.get(5))).contains(entry("src", out), entry("kind", 2L));
    assertThat(arguments(calls.get(6))).containsEntry("ptr", in);
    assertThat(arguments(calls.get(7))).containsEntry("ptr", out);

    GpuOp copyIn = opOf(calls.get(3), ops, device);
    GpuOp kernel = opOf(calls.get(4), ops, device);
    GpuOp copyOut = opOf(calls.get(5), ops, device);
    assertThat(copyIn.direction()).contains(Direction.HOST_TO_DEVICE);
    assertThat(copyOut.direction()).contains(Direction.DEVICE_TO_HOST);
    assertThat(List.of(copyIn.bytes(), copyOut.bytes())).containsOnly(OptionalLong.of(BYTES));
    assertThat(kernel.name()).contains("matrixTranspose");
    assertThat(kernel.grid()).contains(new GpuOp.Dimensions(256, 256, 1));
    assertThat(kernel.block()).contains(new GpuOp.Dimensions(4, 4, 1));
    assertThat(kernel.endNs()).isBetween(kernel.beginNs() + 1, calls.get(5).endNs());
  }

  private static GpuOp opOf(ApiCall call, Map<Long, List<GpuOp>> ops, int device) {
    List<GpuOp> work =
        ops.get(call.correlationId()).stream()
            .filter(op -> op.kind() != GpuOp.Kind.BARRIER)
            .toList();
    assertThat(work).hasSize(1);
    GpuOp op = work.getFirst();
    assertThat(op.beginNs()).isGreaterThan(call.beginNs());
    assertThat(op.device()).hasValue(device);
    assertThat(op.stream()).hasValue(0);
    assertThat(op.thread()).contains("main");
    assertThat(op.externalId()).isEqualTo(call.scopeId());
    assertThat(op.path()).isEqualTo(call.path());
    return op;
  }

  private static int lineInIteration(ApiCall call) {
    return frames(call).stream()
        .filter(frame -> frame.methodName().equals("iteration"))
        .findFirst()
        .orElseThrow()
        .line();
  }

  @Test
  void theCommandPrintsTheTrace() {
    Recorded run = App.of(folder, Transpose.class, 2).plainJvm().trace();
    Path out = folder.resolve("hiptrace-out");

    List<String> lines =
        Build.hiptraceProcess("replay", "--format", "jsonl", out)
            .succeeded()
            .stdout()
            .lines()
            .toList();
    assertThat(lines)
        .filteredOn(line -> line.contains("\"type\":\"api\""))
        .hasSize(run.calls().size());
    assertThat(lines)
        .filteredOn(line -> line.contains("\"kind\":\"kernel\""))
        .hasSize(4)
        .allMatch(
            line ->
                line.matches(
                    ".*\"path\":\\[\"dev.hiptrace.examples.Transpose.main:\\d+\".*Transpose.iteration:\\d+.*"));
    assertThat(Build.hiptrace("replay", out).succeeded().stdout())
        .contains("enter hipMalloc(", "exit  hipMalloc = 0", "simulated");
    assertThat(Build.hiptraceProcess("summary", out).succeeded().stdout())
        .contains("matrixTranspose", "Transpose.iteration:", "simulated");
  }
}
