package dev.hiptrace.replay;

import static dev.hiptrace.replay.Recording.MIB;
import static dev.hiptrace.replay.Recording.MS;
import static dev.hiptrace.replay.Recording.US;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.trace.encoding.DefinitionKind;
import dev.hiptrace.trace.encoding.Field;
import dev.hiptrace.trace.encoding.Flag;
import dev.hiptrace.trace.encoding.RecordKind;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TracerCostTest {
  @TempDir Path folder;
  @TempDir Path scratch;

  private long addedNs() {
    return Output.ok("summary", "--format", "json", folder)
        .json()
        .at("/tracerCost/addedNs")
        .asLong();
  }

  @ParameterizedTest
  @CsvSource({"hip, 700, 80", "cuda, 1500, 250"})
  void callsAndWalksAreCountedAtTheirRuntimesCosts(String prefix, long workNs, long otherNs)
      throws IOException {
    try (Recording app = new Recording(folder).launchingWith(prefix + "LaunchKernel")) {
      IntStream.range(0, 10).forEach(_ -> app.launch("k", US));
      IntStream.range(0, 99).forEach(_ -> app.call(prefix + "GetDevice query"));
      app.flag(Flag.WALKED, true).call(prefix + "GetDevice query");
    }
    long walkOfTwoFramesNs = 2000 + 2 * 150;
    assertThat(addedNs()).isEqualTo(10 * workNs + 100 * otherNs + walkOfTwoFramesNs);
  }

  @Test
  void aCallThatAnOptionLeftOutCountsOnceByItsOps() throws IOException {
    try (Recording app = new Recording(folder)) {
      app.trace.properties(DefinitionKind.PROCESS, "domains", "ops");
      for (int i = 0; i < 12; i++) {
        long[] op = app.fields(app.now(), US);
        op[Field.CORRELATION_ID] = 1L + i / 4;
        op[Field.OP_SIGNATURE] = app.trace.signature("cudaGraphLaunch graph_launch graph");
        app.trace.add(RecordKind.OP, op);
        app.pass(US);
      }
    }
    assertThat(addedNs()).isEqualTo(3 * 1500);
  }

  @ParameterizedTest
  @CsvSource({"1, 0, true", "500, 0, false", "1, 1000, false"})
  void onlyALaunchBoundTraceIsSaidToOverstateIdleTime(
      long kernelUs, long hostUs, boolean overstates) throws IOException {
    try (Recording app = new Recording(folder)) {
      for (int i = 0; i < 1000; i++) {
        app.launch("k", kernelUs * US);
        app.pass(hostUs * US);
      }
    }
    String sentence =
        "Tracing added about 700 us to the calling threads, by an estimate"
            + (overstates
                ? "; idle time may be overstated by that much, or three times as much under PyTorch."
                : ".");

    assertThat(Output.ok("summary", folder).out()).contains(sentence);
    assertThat(Output.report(folder, scratch).get(overstates ? "caveats" : "remarks").toString())
        .contains(sentence);
  }

  @Test
  void aNoticeLeavesFindingsAndGatesOn() throws IOException {
    try (Recording app = new Recording(folder)) {
      app.trace.define(DefinitionKind.NOTICE, 0, 0, "cudaGetDevice is no longer followed");
      app.malloc(MIB);
      app.launch("k", MS);
    }
    assertThat(Output.ok("findings", folder).out())
        .contains("Notice: cudaGetDevice", "[leaked-buffer]")
        .doesNotContain("records missing");
    assertThat(Output.of("diff", "--fail-over", "1", folder, folder).exitCode()).isZero();
  }

  @Test
  void queriesThatWereGivenUpAtSeveralTimesAreOneCaveat() throws IOException {
    String words = " s on, these queries are not followed, as each was called over 10 times: ";
    try (Recording app = new Recording(folder)) {
      app.trace.define(DefinitionKind.NOTICE, 0, 0, "from 1.000" + words + "cudaGetDevice");
      app.trace.define(DefinitionKind.NOTICE, 0, 0, "something else");
      app.trace.define(DefinitionKind.NOTICE, 0, 0, "from 2.500" + words + "cuCtxGetCurrent");
      app.malloc(1);
    }

    assertThat(Output.ok("summary", folder).out().lines().filter(line -> line.startsWith("Notice")))
        .containsExactly(
            "Notice: from 1.000" + words + "cudaGetDevice; from 2.500 s on, cuCtxGetCurrent",
            "Notice: something else");
  }
}
