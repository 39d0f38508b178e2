package dev.hiptrace.replay;

import static dev.hiptrace.replay.Output.expected;
import static dev.hiptrace.replay.Recording.MIB;
import static dev.hiptrace.replay.Recording.MS;
import static dev.hiptrace.replay.Recording.US;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import dev.hiptrace.trace.Direction;
import dev.hiptrace.trace.Playback;
import dev.hiptrace.trace.TimedRange;
import dev.hiptrace.trace.TimedRecord;
import dev.hiptrace.trace.Trace;
import dev.hiptrace.trace.encoding.DefinitionKind;
import dev.hiptrace.trace.encoding.Flag;
import dev.hiptrace.trace.encoding.StatusWord;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReplayTest {
  @TempDir Path folder;

  private void recordOneStep() throws IOException {
    try (Recording app = new Recording(folder).simulated()) {
      app.pass(US);
      long beginNs = app.now();
      app.externalId(7).inRanges("step").malloc(MIB);
      app.launch("_Z4gemmPfi", 5 * US);
      app.mark("launched");
      app.pass(8 * US);
      app.inRanges().range("step", beginNs);
      app.trace.status(StatusWord.LOST_BUFFER_FULL, 3);
    }
  }

  @Test
  void jsonLinesHaveTheContractsFields() throws IOException {
    recordOneStep();
    Output output = Output.ok("replay", "--format", "JSONL", folder);
    String origin = "'pid':42,'thread':'main','threadId':1,'externalId':7,";
    String path =
        "'ranges':['step'],'scopeId':4294967304,'path':['app.Main.main:3','app.Hip.call:9'],'pathExact':true";

    assertThat(output.lines("api").getFirst())
        .isEqualTo(
            expected(
                "{'type':'api','name':'hipMalloc',"
                    + origin
                    + path
                    + ",'correlationId':1,'beginNs':1000001000,'endNs':1000003000,'result':0,"
                    + "'args':{'ptr':139637976731648,'size':1048576},'device':0,'walked':false}"));
    assertThat(output.lines("op"))
        .containsExactly(
            expected(
                "{'type':'op','kind':'kernel','name':'_Z4gemmPfi',"
                    + origin
                    + path
                    + ",'correlationId':2,'beginNs':1000005000,'endNs':1000010000,'device':0,"
                    + "'stream':0,'grid':[8,2,1],'block':[64,1,1],'sharedBytes':0}"));
    assertThat(output.lines("range"))
        .containsExactly(
            expected(
                "{'type':'range','name':'step',"
                    + origin
                    + "'beginNs':1000001000,'endNs':1000013000,'automatic':false}"));
    assertThat(output.lines("mark").getFirst().get("timeNs").asLong()).isEqualTo(1000005000);
    assertThat(output.lines("lost"))
        .containsExactly(expected("{'type':'lost','pid':42,'count':3,'cause':'bufferFull'}"));
    assertThat(output.lines("process").getFirst().get("simulated").asBoolean()).isTrue();
  }

  @Test
  void textNestsCallsInsideTheirRanges() throws IOException {
    recordOneStep();
    assertThat(Output.ok("replay", folder).out())
        .isEqualTo(
            """
            # Process 42 on test-host: finished after 13.0 us, HIP 6.3.3
            # The GPUs were simulated: times say nothing about a real GPU.
              0.000000000  JVM             tracing on  13.0 us
              0.000001000  main            enter step
              0.000001000  main              enter hipMalloc(ptr=0x7f0000001000, size=1048576) #1 id 7  at Main.main:3
              0.000003000  main              exit  hipMalloc = 0  2.00 us
              0.000003000  main              enter hipModuleLaunchKernel(stream=0x0) gemm(float*, int) #2 id 7  at Main.main:3
              0.000005000  main              exit  hipModuleLaunchKernel = 0  2.00 us
              0.000005000  GPU 0           kernel gemm(float*, int) #2 on default stream  5.00 us
              0.000005000  main              mark  launched
              0.000013000  main            exit  step  12.0 us
            # Process 42: Lost 3 records: they came faster than they could be written; overflow=wait keeps all.
            """);
  }

  @Test
  void playbackIsInTimeOrderEvenForARangeAroundManyRecords() throws Exception {
    try (Recording app = new Recording(folder)) {
      app.pass(US);
      long beginNs = app.now();
      for (int i = 0; i < 150_000; i++) {
        app.launch("k", 3 * US);
      }
      app.range("all", beginNs);
    }
    List<Long> begins = new ArrayList<>();
    List<Integer> rangePositions = new ArrayList<>();
    Playback.play(
        Trace.find(folder),
        Playback.UNPACED,
        (_, record) -> {
          if (record instanceof TimedRange) {
            rangePositions.add(begins.size());
          }
          begins.add(((TimedRecord) record).beginNs());
        });

    assertThat(begins).hasSize(300_002).isSorted();
    assertThat(rangePositions).containsExactly(1);
  }

  @Test
  void pacedPlaybackDeliversNoRecordEarly() throws Exception {
    try (Recording app = new Recording(folder)) {
      app.pass(400 * MS);
      app.mark("late");
    }
    long startedNs = System.nanoTime();
    Output output = Output.ok("replay", "--speed", "2x", "--format", "jsonl", folder);

    assertThat(System.nanoTime() - startedNs).isGreaterThanOrEqualTo(200 * MS);
    assertThat(output.lines("mark")).hasSize(1);
  }

  @Test
  void processesWithOnePidAreToldApartAndAlignedByWallClock() throws IOException {
    for (String host : List.of("a", "b")) {
      try (Recording app = new Recording(folder.resolve(host), 1)) {
        app.trace.properties(
            DefinitionKind.PROCESS,
            "host",
            host,
            "epochOffsetNs",
            host.equals("a") ? "5000" : "9000");
        app.copy(Direction.HOST_TO_DEVICE, MIB, Flag.PINNED, true);
      }
    }
    List<JsonNode> calls =
        Output.ok("replay", "--format", "jsonl", folder, folder.resolve("a")).lines("api");

    assertThat(calls)
        .extracting(call -> call.get("process").asText(), call -> call.get("beginNs").asLong())
        .containsExactly(tuple("1@a", 1_000_000_000L), tuple("1@b", 1_000_004_000L));
  }

  @Test
  void followEndsWithAFinishedTrace() throws IOException {
    recordOneStep();
    assertThat(Output.ok("replay", "--follow", "--format", "jsonl", folder).out())
        .isEqualTo(Output.ok("replay", "--format", "jsonl", folder).out());
  }
}
