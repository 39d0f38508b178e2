package dev.hiptrace.junit;

import static dev.hiptrace.junit.Bench.GPU;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hiptrace.Hiptrace;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.parallel.Isolated;
import org.opentest4j.AssertionFailedError;

@ExtendWith(HiptraceExtension.class)
@Isolated("It pauses tracing, and has a thread with no context.")
class GpuWorkTest {
  @BeforeAll
  static void warmUp() {
    Bench.launch(1);
  }

  private static String at(String comment) throws IOException {
    return "GpuWorkTest\\.[\\w$]+:" + Bench.lineOf(GpuWorkTest.class, comment);
  }

  @Test
  void onlyTheBlocksLaunchesCountAndTheirLinesAreNamed(GpuRecorder gpu) throws IOException {
    Bench.launch(5);
    GpuWork work =
        gpu.capture(
            () -> {
              Bench.launch(2); // few
              Bench.launch(7); // many
            });
    Bench.launch(5);

    work.assertLaunchesAtMost(9)
        .assertSyncsAtMost(0)
        .assertCopiedBytesAtMost(0)
        .assertNothingLeaked();
    assertThatThrownBy(() -> work.assertLaunchesAtMost(8))
        .isInstanceOf(AssertionFailedError.class)
        .hasMessageMatching(
            "Expected at most 8 launches, but the block had 9:\n  7  EmptyKernel at .*%s\n  2  EmptyKernel at .*%s"
                .formatted(at("many"), at("few")));
  }

  @Test
  void otherThreadsWorkIsPartOfTheBlock(GpuRecorder gpu) throws IOException {
    GpuWork work =
        gpu.capture(
            () -> {
              CompletableFuture.runAsync(() -> Bench.launch(3)).join();
              Thread.ofPlatform().start(() -> Bench.launch(4)).join(); // own thread
            });

    assertThatThrownBy(() -> work.assertLaunchesAtMost(0))
        .hasMessageContaining("had 7:")
        .hasMessageFindingMatch("4  EmptyKernel at .*" + at("own thread"));
  }

  @Test
  void aCopyCountsThoughItRunsLongAfterTheBlock(GpuRecorder gpu) throws IOException {
    MemorySegment host = GPU.allocatePinned(4096);
    MemorySegment device = GPU.allocate(4096);
    MemorySegment stream = GPU.createStream();
    GpuWork work =
        gpu.capture(
            () -> {
              Bench.occupy(stream, 2500); // Longer than a flush waits.
              GPU.copyAsync(device, host, 4096, stream); // up
              GPU.copyAsync(host, device, 100, stream);
            });

    work.assertCopiedBytesAtMost(4196);
    assertThatThrownBy(() -> work.assertCopiedBytesAtMost(4195))
        .hasMessageFindingMatch("had 4,196:\n  4,096  .*" + at("up"));
  }

  @Test
  void aGraphIsOneLaunchAndItsCopiesCountOnlyOnceItHasFinished(GpuRecorder gpu) throws Throwable {
    MemorySegment host = GPU.allocatePinned(4096);
    MemorySegment device = GPU.allocate(4096);
    MemorySegment stream = GPU.createStream();
    Executable graph =
        Bench.graph(
            stream,
            () -> {
              GPU.copyAsync(device, host, 4096, stream);
              GPU.copyAsync(host, device, 100, stream);
            });

    GpuWork prompt = gpu.capture(graph).assertLaunchesAtMost(1);
    GpuWork late =
        gpu.capture(
            () -> {
              Bench.occupy(stream, 2500);
              graph.execute();
            });

    assertThatThrownBy(() -> prompt.assertLaunchesAtMost(0))
        .hasMessageContaining("1  hipGraphLaunch");
    assertThatThrownBy(() -> prompt.assertCopiedBytesAtMost(4195))
        .hasMessageContaining("had 4,196:");
    assertThatThrownBy(() -> late.assertCopiedBytesAtMost(5000))
        .hasMessageContaining("may not have finished");
  }

  @Test
  void syncsAreCountedAndARuleFindsThem(GpuRecorder gpu) throws IOException {
    GpuWork waiting =
        gpu.capture(
            () -> {
              for (int i = 0; i < 30; i++) {
                Bench.launch(1);
                GPU.synchronize(); // each time
              }
            });
    GpuWork batched =
        gpu.capture(
            () -> {
              Bench.launch(30);
              GPU.synchronize();
            });

    waiting.assertSyncsAtMost(30).assertNoFinding("tiny-copies");
    assertThatThrownBy(() -> waiting.assertSyncsAtMost(1))
        .hasMessageFindingMatch("30  hipDeviceSynchronize at .*" + at("each time"));
    assertThatThrownBy(() -> waiting.assertNoFinding(" Sync-Per-Launch"))
        .isInstanceOf(AssertionFailedError.class)
        .hasMessageFindingMatch("(?s)^Expected no finding of sync-per-launch.*" + at("each time"));
    batched.assertSyncsAtMost(1).assertNoFinding("sync-per-launch");
  }

  @Test
  void idleTimeIsFoundOnlyInTheBlockThatHadIt(GpuRecorder gpu) throws InterruptedException {
    GpuWork idle =
        gpu.capture(
            () -> {
              for (int i = 0; i < 8; i++) {
                Bench.launch(1);
                GPU.synchronize();
                Thread.sleep(60);
              }
            });

    assertThatThrownBy(() -> idle.assertNoFinding("idle-host"))
        .hasMessageStartingWith("Expected no finding of idle-host");
    Thread.sleep(200);
    gpu.capture(() -> Bench.launch(1)).assertNoFinding("idle-host");
  }

  @Test
  void whatTheBlockMadeAndKeptIsALeak(GpuRecorder gpu) throws IOException {
    MemorySegment older = GPU.allocate(512);
    MemorySegment[] kept = new MemorySegment[1];
    GpuWork work =
        gpu.capture(
            () -> {
              GPU.free(older);
              GPU.free(GPU.allocate(1024));
              kept[0] = GPU.allocate(2048); // buffer
              GPU.createStream(); // stream
            });
    GPU.free(kept[0]);

    assertThatThrownBy(work::assertNothingLeaked)
        .hasMessageMatching(
            ".*did not release:\n  1  device buffer of 2(.00)? KiB at .*%s\n  1  stream at .*%s"
                .formatted(at("buffer"), at("stream")));
  }

  @Test
  void aPauseInsideTheBlockLetsNoAssertionPass(GpuRecorder gpu) {
    GpuWork work =
        gpu.capture(
            () -> {
              Hiptrace.pause();
              Bench.launch(1);
              Hiptrace.resume();
            });

    Doubts.assertions(work)
        .forEach(
            (name, assertion) ->
                assertThatThrownBy(assertion::run).as(name).hasMessageStartingWith("Cannot tell"));
    gpu.capture(() -> Bench.launch(1)).assertLaunchesAtMost(1);
  }

  @Test
  void theBlocksExceptionPassesThrough(GpuRecorder gpu) {
    IOException thrown = new IOException();
    assertThatThrownBy(
            () ->
                gpu.capture(
                    () -> {
                      throw thrown;
                    }))
        .isSameAs(thrown);
  }

  @Test
  void anAssertionThatCouldNeverFailOrHoldIsRefused(GpuRecorder gpu) {
    GpuWork work = gpu.capture(() -> {});

    assertThatIllegalArgumentException()
        .isThrownBy(() -> work.assertNoFinding("sync-per-lunch"))
        .withMessageContaining("sync-per-launch");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> work.assertNoFinding("leaked-buffer"))
        .withMessageContaining("assertNothingLeaked");
    assertThatIllegalArgumentException().isThrownBy(() -> work.assertSyncsAtMost(-1));
  }
}
