package dev.hiptrace.trace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.trace.encoding.Field;
import dev.hiptrace.trace.encoding.RecordKind;
import dev.hiptrace.trace.encoding.StatusWord;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a reader learns of a function from its line in the trace. */
class SignatureWordsTest {
  @TempDir Path folder;

  private record Launched(ApiCall call, GpuOp op) {}

  private Launched read(int version, String line, long... arguments) throws IOException {
    try (TraceBuilder trace = new TraceBuilder(folder, 1)) {
      trace.status(StatusWord.VERSION, version);
      long[] call = trace.fields(1, 2, 0);
      System.arraycopy(arguments, 0, call, Field.CALL_ARGUMENTS, arguments.length);
      trace.call(trace.signature(line), call);
      long[] op = trace.fields(2, 3, 0);
      op[Field.OP_SIGNATURE] = trace.signature(line);
      trace.add(RecordKind.OP, op);
    }
    List<TraceRecord> records = new ArrayList<>();
    Trace.find(folder).get(0).read(records::add);
    return new Launched((ApiCall) records.get(0), (GpuOp) records.get(1));
  }

  @ParameterizedTest
  @CsvSource({
    "1, cudaMemcpyAsync copy, CUDA, true, false",
    "1, hipGraphLaunch graph_launch, HIP, false, true",
    "1, hipGraphicsMapResources other, HIP, false, false",
    "2, cuGraphAsync other runtime=hip, HIP, false, false",
    "2, replay graph_launch runtime=cuda async graph, CUDA, true, true"
  })
  void onlyVersion1GoesByTheName(
      int version, String line, String runtime, boolean async, boolean graph) throws IOException {
    Launched launched = read(version, line);

    assertThat(launched.call.runtime()).contains(runtime);
    assertThat(launched.call.isAsync()).isEqualTo(async);
    assertThat(launched.op.inGraph()).isEqualTo(graph);
  }

  @Test
  void wordsOfALaterReleaseCostNoneOfTheOthers() throws IOException {
    ApiCall call = read(2, "move copy xenial cost=7 x4 async colour:shade size:count", 5, 100).call;

    assertThat(call.category()).isEqualTo(ApiCall.Category.COPY);
    assertThat(call.isAsync()).isTrue();
    assertThat(call.bytes()).hasValue(400);
    assertThat(call.arguments()).contains(new ApiCall.Argument("shade", 5L, false));
  }

  @Test
  void aCategoryOfALaterReleaseKeepsItsArguments() throws IOException {
    ApiCall call = read(2, "tune tuning stream:stream", 64).call;

    assertThat(call.category()).isEqualTo(ApiCall.Category.OTHER);
    assertThat(call.stream()).hasValue(64);
  }

  @Test
  void aStreamThatWasNotReadIsNotTheDefaultStream() throws IOException {
    assertThat(read(2, "launchAll launch unknown_stream").op.stream()).isEmpty();
  }

  @Test
  void aCopyOfAnArrayHasNoSizeInBytes() throws IOException {
    assertThat(read(2, "move copy array:from size:width", 64, 100).call.bytes()).isEmpty();
  }
}
