package dev.hiptrace.it.hip;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.it.harness.App;
import dev.hiptrace.it.harness.Build;
import dev.hiptrace.it.harness.OnHipReleases;
import dev.hiptrace.it.harness.Recorded;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.GpuOp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.io.TempDir;

/**
 * Generated sequences of calls, traced and untraced. The system properties {@code sequences.seed}
 * and {@code sequences.steps} choose others, and longer ones.
 */
class SequencesTest {
  private static final long SEED = Long.getLong("sequences.seed", 1);
  private static final int STEPS = Integer.getInteger("sequences.steps", 300);

  @TempDir Path untraced;
  @TempDir Path traced;

  /** Untraced too, HIP 6.4 can crash in a graph's launch if streams have to share queues. */
  private static App sequences(Path folder, String version) {
    return App.of(folder, Sequences.class, SEED, STEPS)
        .hip(version)
        .env("GPU_MAX_HW_QUEUES", 64)
        .flags("-Drelay.library=" + Build.library("relay", "relay"));
  }

  @OnHipReleases(from = "6.3.3")
  void resultsAndErrorsAreTheSameAndEveryPacketIsAnOp(String version) throws IOException {
    Path workLog = traced.resolve("work.log");
    sequences(untraced, version).untraced().run().succeeded();
    Recorded run = sequences(traced, version).env("HSASIM_WORK_LOG", workLog).trace();

    for (int i = 0; i < Sequences.THREADS; i++) {
      String thread = Sequences.threadName(i);
      List<String> transcript = Files.readAllLines(traced.resolve(thread));
      checkSameResults(thread, transcript, Files.readAllLines(untraced.resolve(thread)));
      checkRecords(thread, transcript, run);
    }

    String[] work = run.output().stdout().strip().split(" ", -1);
    long packets = Files.readAllLines(workLog).stream().filter(SequencesTest::isWork).count();
    long ops = run.all(GpuOp.class).stream().filter(op -> op.kind() != GpuOp.Kind.BARRIER).count();
    assertThat(run.losses()).isEmpty();
    assertThat(run.all(GpuOp.class)).allMatch(op -> op.callName().isPresent());
    assertThat(ops).isEqualTo(Long.parseLong(work[0])).isPositive();
    assertThat(ops + Long.parseLong(work[1])).as("with the paused work").isEqualTo(packets);
    System.out.printf(
        "HIP %s, seed %d: %d calls recorded, %d packets, %d ops, %s packets while paused%n",
        version, SEED, run.calls().size(), packets, ops, work[1]);
  }

  /** HIP also runs kernels of its own to wait for a value, and to set up a device. */
  private static boolean isWork(String packet) {
    return !packet.contains("streamOps") && !packet.contains("initHeap");
  }

  private static void checkSameResults(String thread, List<String> actual, List<String> expected) {
    assertThat(actual).hasSameSizeAs(expected);
    for (int i = 0; i < actual.size(); i++) {
      assertThat(actual.get(i).replace(Transcript.PAUSED, ""))
          .as("call %d of %s, after %s", i, thread, actual.subList(Math.max(0, i - 8), i))
          .isEqualTo(expected.get(i).replace(Transcript.PAUSED, ""));
    }
  }

  private static void checkRecords(String thread, List<String> transcript, Recorded run) {
    List<String> made = transcript.stream().filter(c -> !c.endsWith(Transcript.PAUSED)).toList();
    List<ApiCall> calls =
        run.calls().stream()
            .filter(call -> call.thread().equals(Optional.of(thread)))
            .sorted(Comparator.comparingLong(ApiCall::beginNs))
            .toList();
    assertThat(calls).hasSameSizeAs(made);
    for (int i = 0; i < calls.size(); i++) {
      ApiCall call = calls.get(i);
      if (call.result().isPresent()) {
        assertThat(made.get(i)).isEqualTo(call.name() + " " + call.result().getAsInt());
      } else {
        assertThat(made.get(i)).startsWith(call.name() + " ");
      }
    }
    assertThat(calls.stream().filter(call -> call.result().isEmpty()).count())
        .as("calls with no result")
        .isLessThan(calls.size() / 20);
  }
}
