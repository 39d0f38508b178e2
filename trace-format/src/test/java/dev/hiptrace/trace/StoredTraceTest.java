package dev.hiptrace.trace;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.trace.encoding.Layout;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every later build must read these whole. The expected values are the traced program's. */
class StoredTraceTest {
  @TempDir Path folder;

  private final List<TraceRecord> records = new ArrayList<>();

  private <T> Stream<T> all(Class<T> type) {
    return records.stream().filter(type::isInstance).map(type::cast);
  }

  static IntStream versions() {
    return IntStream.rangeClosed(1, Layout.VERSION);
  }

  @ParameterizedTest
  @MethodSource("versions")
  void aTraceOfEachVersionReadsWhole(int version) throws IOException {
    Trace trace = Trace.find(StoredTrace.unpack(version, folder)).getFirst();
    trace.read(records::add);

    assertThat(trace.state()).isEqualTo(Trace.State.DIED);
    assertThat(trace.process()).containsEntry("host", "gpu-1");
    assertThat(trace.simulated()).isTrue();
    assertThat(trace.devices()).hasSize(2);
    assertThat(all(Lost.class)).isEmpty();
    assertThat(all(ApiCall.class).map(call -> call.runtime().orElseThrow())).containsOnly("HIP");
    assertThat(all(ApiCall.class).collect(groupingBy(ApiCall::name, counting())))
        .isEqualTo(
            Map.of(
                "hipModuleLoad",
                1L,
                "hipModuleGetFunction",
                1L,
                "hipMalloc",
                6L,
                "hipMemset",
                6L,
                "hipMemcpy",
                6L,
                "hipModuleLaunchKernel",
                6L,
                "hipFree",
                6L,
                "hipSetDevice",
                6L));
    assertThat(all(ApiCall.class).filter(call -> call.name().equals("hipSetDevice")))
        .allMatch(
            call ->
                call.result().orElseThrow() == 101
                    && call.arguments()
                        .equals(List.of(new ApiCall.Argument("deviceId", 99L, false))));
    assertThat(all(GpuOp.class).filter(op -> op.kind() == GpuOp.Kind.KERNEL))
        .extracting(op -> op.externalId().orElseThrow())
        .containsExactlyInAnyOrder(0L, 1L, 2L, 3L, 4L, 5L);
    assertThat(all(GpuOp.class).filter(op -> op.kind() == GpuOp.Kind.KERNEL))
        .allSatisfy(
            op -> {
              assertThat(op.name()).contains("EmptyKernel");
              assertThat(op.thread()).contains("main");
              assertThat(op.ranges()).containsExactly("round \u00e9");
              assertThat(op.grid()).contains(new GpuOp.Dimensions(1, 1, 1));
              assertThat(op.path().orElseThrow().toString())
                  .containsPattern("EveryRecord.main:\\d+ > .*EveryRecord.round:\\d+ > ");
            });
    assertThat(all(GpuOp.class).filter(op -> op.kind() == GpuOp.Kind.COPY))
        .hasSize(6)
        .allMatch(
            op ->
                op.bytes().orElseThrow() == 1 << 20
                    && op.direction().orElseThrow() == Direction.DEVICE_TO_HOST);
    assertThat(all(GpuOp.class).filter(op -> op.kind() == GpuOp.Kind.FILL)).hasSize(6);
    assertThat(all(TimedRange.class).filter(range -> range.group().equals(Optional.of("training"))))
        .hasSize(6);
    assertThat(all(Mark.class).map(Mark::name)).containsExactly("in a queue", "only in the rings");
    assertThat(all(JvmPause.class)).isNotEmpty();
    assertThat(all(Window.class)).hasSize(2);
    assertThat(all(UnfinishedCall.class).map(UnfinishedCall::name))
        .containsExactly("hipGetDeviceCount");
    assertThat(all(TimedRecord.class))
        .allMatch(
            record ->
                record.beginNs() >= trace.startNs()
                    && record.endNs() < trace.startNs() + 60_000_000_000L);
  }
}
