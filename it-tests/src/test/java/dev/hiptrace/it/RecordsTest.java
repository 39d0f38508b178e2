package dev.hiptrace.it;

import static dev.hiptrace.it.harness.Recorded.arguments;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.tuple;

import dev.hiptrace.it.harness.App;
import dev.hiptrace.it.harness.OnHipReleases;
import dev.hiptrace.it.harness.Output;
import dev.hiptrace.it.harness.Recorded;
import dev.hiptrace.it.programs.Families;
import dev.hiptrace.it.programs.Threads;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.Direction;
import dev.hiptrace.trace.GpuOp;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;

class RecordsTest {
  @TempDir Path folder;

  @OnHipReleases
  void eachFamilyOfCallsHasItsArgumentsAndOps(String version) {
    Recorded run = App.of(folder, Families.class).hip(version).trace();
    long[] printed =
        Stream.of(run.output().stdout().strip().split(" ")).mapToLong(Long::parseLong).toArray();
    long stream = printed[0];

    assertThat(run.losses()).isEmpty();
    assertThat(arguments(run.calls("hipStreamCreateWithFlags").getFirst()))
        .containsOnly(entry("stream", stream), entry("flags", 1L));
    assertThat(run.calls("hipMalloc").getFirst().handle()).hasValue(printed[1]);
    assertThat(arguments(run.calls("hipEventRecord").getFirst()))
        .containsOnly(entry("event", printed[2]), entry("stream", stream));
    assertThat(arguments(run.calls("hipGraphLaunch").getFirst()))
        .containsEntry("graphExec", printed[3]);
    assertThat(arguments(run.calls("hipModuleGetFunction").getFirst()))
        .containsEntry("kname", "EmptyKernel");
    assertThat(run.calls("hipSetDevice").getFirst().result())
        .hasValue((int) printed[4])
        .isNotEqualTo(OptionalInt.of(0));

    assertThat(run.ops(GpuOp.Kind.COPY))
        .filteredOn(op -> op.bytes().isPresent())
        .extracting(
            op -> op.bytes().getAsLong(),
            op -> op.direction().get(),
            GpuOp::pageable,
            op -> op.stream().getAsLong())
        .containsExactlyInAnyOrder(
            tuple(1000L, Direction.HOST_TO_DEVICE, Optional.of(false), stream),
            tuple(2000L, Direction.DEVICE_TO_HOST, Optional.of(true), 0L),
            tuple(3000L, Direction.DEVICE_TO_DEVICE, Optional.empty(), 0L),
            tuple(320L, Direction.HOST_TO_DEVICE, Optional.of(true), 0L));
    assertThat(run.ops(GpuOp.Kind.FILL))
        .extracting(GpuOp::bytes)
        .containsExactly(OptionalLong.of(400));
    assertThat(run.ops(GpuOp.Kind.BARRIER))
        .isNotEmpty()
        .allMatch(op -> op.path().isPresent() && op.bytes().isEmpty());

    assertThat(run.calls("hipModuleLaunchKernel")).hasSize(2).noneMatch(ApiCall::awaitsOp);
    assertThat(run.kernels())
        .extracting(op -> op.name().get(), op -> op.correlationId().getAsLong())
        .containsExactlyElementsOf(
            Collections.nCopies(
                2, tuple("EmptyKernel", run.calls("hipGraphLaunch").getFirst().correlationId())));
  }

  @OnHipReleases(from = "6.3.3")
  void twelveThreadsOnTwoDevicesLoseNothing(String version) {
    Recorded run = App.of(folder, Threads.class).hip(version).trace();

    assertThat(run.losses()).isEmpty();
    assertThat(run.calls("hipModuleLaunchKernel")).hasSize(Threads.THREADS * Threads.LAUNCHES);
    assertThat(run.kernels().stream().map(GpuOp::correlationId).distinct())
        .hasSize(Threads.THREADS * Threads.LAUNCHES);
    Map<String, Long> launchesByThread =
        run.kernels().stream()
            .collect(
                groupingBy(
                    op ->
                        op.thread().get()
                            + " "
                            + op.device().getAsInt()
                            + " "
                            + op.stream().getAsLong(),
                    counting()));
    assertThat(launchesByThread).containsOnlyKeys(run.output().stdout().lines().toList());
    assertThat(launchesByThread.values()).containsOnly((long) Threads.LAUNCHES);
  }

  /** As after a suspend, when kernels and markers are stamped by clocks that are far apart. */
  @OnHipReleases(from = "6.3.3")
  void opsAreOnTheTracesClockWhateverTheDriversIs(String version) {
    Recorded run =
        App.of(folder, Families.class)
            .hip(version)
            .env("HSASIM_CLOCK_OFFSET_NS", 3_600_000_000_000L)
            .trace();

    long endNs = run.calls("hipStreamDestroy").getFirst().endNs();
    assertThat(run.all(GpuOp.class))
        .hasSizeGreaterThan(7)
        .allMatch(op -> op.beginNs() > op.callBeginNs().getAsLong() && op.endNs() < endNs);
  }

  @OnHipReleases(from = "6.3.3")
  void withNoGpuCallsAreRecordedWithTheirFailure(String version) {
    Output output = App.of(folder, Threads.class).hip(version).env("HSASIM_GPUS", 0).run();
    Recorded run = Recorded.of(output, folder.resolve("hiptrace-out"));

    assertThat(output.stderr()).contains("HIP error 100");
    assertThat(run.calls())
        .hasSize(Threads.THREADS)
        .allMatch(call -> call.result().equals(OptionalInt.of(100)) && call.path().isPresent());
  }
}
