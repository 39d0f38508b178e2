package dev.hiptrace.it.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.it.harness.Build;
import dev.hiptrace.it.harness.Output;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.Lost;
import dev.hiptrace.trace.ThreadRecord;
import dev.hiptrace.trace.Trace;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** A folder for one run, which is deleted with the run's trace. */
record Scratch(Path folder) implements AutoCloseable {
  static Scratch create() {
    try {
      return new Scratch(Files.createTempDirectory(Files.createDirectories(Build.WORK), "bench"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static double[] numbers(Output output) {
    return Stream.of(output.succeeded().stdout().strip().split(" "))
        .mapToDouble(Double::parseDouble)
        .toArray();
  }

  /**
   * Dropping records is not speed: fails unless each is there, with its path, and its result if it
   * is a call.
   */
  void expect(Class<? extends ThreadRecord> type, long expected) {
    long[] found = new long[1];
    try {
      Trace.find(folder)
          .getFirst()
          .scan(
              record -> {
                if (record instanceof Lost lost) {
                  throw new AssertionError(
                      "records were lost: " + lost.cause() + " " + lost.count());
                }
                boolean hasResult = !(record instanceof ApiCall call) || call.result().isPresent();
                boolean isBarrier = record instanceof GpuOp op && op.kind() == GpuOp.Kind.BARRIER;
                found[0] +=
                    type.isInstance(record)
                            && !isBarrier
                            && type.cast(record).path().isPresent()
                            && hasResult
                        ? 1
                        : 0;
              });
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    assertThat(found[0]).as(type.getSimpleName()).isEqualTo(expected);
  }

  @Override
  public void close() {
    Output.of("rm", "-rf", folder).succeeded();
  }
}
