package dev.hiptrace.replay;

import static dev.hiptrace.replay.Recording.MIB;
import static dev.hiptrace.replay.Recording.MS;
import static dev.hiptrace.replay.Recording.START_NS;
import static dev.hiptrace.replay.Recording.US;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.hiptrace.trace.Direction;
import dev.hiptrace.trace.encoding.DefinitionKind;
import dev.hiptrace.trace.encoding.Flag;
import dev.hiptrace.trace.encoding.StatusWord;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManyJvmsTest {
  @TempDir Path folder;

  private Recording process(long pid, String... deviceProperties) throws IOException {
    return new Recording(folder.resolve("jvm" + pid), pid, deviceProperties);
  }

  private JsonNode devices() {
    return Output.ok("summary", "--format", "json", folder).json().get("devices");
  }

  @Test
  void aHundredFitOneScreenWithTheirTotalsAndStragglers() throws IOException {
    for (int pid = 0; pid < 100; pid++) {
      try (Recording app = process(pid, "pciAddress", "slot" + pid % 2)) {
        app.trace.properties(DefinitionKind.PROCESS, "host", "node" + pid / 10);
        for (int i = 0; i < 10; i++) {
          long beginNs = app.now();
          app.at("app.Main.main:" + i).externalId(i).inRanges("part" + i);
          app.copy(Direction.HOST_TO_DEVICE, 1000, i < 5 ? Flag.PINNED : Flag.PAGEABLE, false);
          app.launch("kernel" + i, pid == 57 ? 30 * MS : 10 * MS);
          app.sync();
          app.inRanges().range("part" + i, beginNs);
        }
        app.trace.status(StatusWord.LOST_BY_RUNTIME, pid);
        if (pid % 20 == 3) {
          app.launchOnly("hung");
          app.trace.status(StatusWord.ENDED, 0);
        }
      }
    }
    String text = Output.ok("summary", folder).out();

    assertThat(text.lines()).as(text).hasSizeLessThanOrEqualTo(50);
    assertThat(text)
        .startsWith("100 processes on 10 hosts, over 300 ms: 5 died, 95 finished.")
        .contains("10.2 s of GPU time in 2,000 ops on 20 GPUs", "Java caller", "Left out to fit")
        .containsPattern("Slowest process\n +300 ms +3.00 .* 57@node5\n")
        .containsPattern("never reported completion.*\n +1 +hung .* \\d?3@node\\d\n")
        .containsPattern("Device\n.* on node5, shared by 5 processes\n");
    assertThat(Output.ok("summary", "--top", "5", folder).out()).contains("Call tree", "API call");
    assertThat(Output.ok("summary", "--all", folder).out()).contains("Process 99 on node9");
  }

  @Test
  void aSharedGpuIsOneDeviceWhateverItsOrdinals() throws IOException {
    try (Recording one = process(1, "pciAddress", "a");
        Recording other = process(2, "pciAddress", "b")) {
      other.trace.properties(DefinitionKind.DEVICE, "ordinal", "1", "pciAddress", "a");
      other.device(1);
      one.bareKernel(START_NS + MS, 3 * MS);
      other.bareKernel(START_NS + 2 * MS, 3 * MS);
      other.bareKernel(START_NS + 8 * MS, MS);
      one.malloc(4 * MIB);
      long early = other.malloc(2 * MIB);
      other.pass(MS);
      other.free(early);
      one.pass(4 * MS);
      // By now the first process has exited.
      other.pass(6 * MS);
      other.malloc(5 * MIB);
      other.pass(3 * MS);
    }
    JsonNode devices = devices();

    assertThat(devices).hasSize(1);
    assertThat(devices.at("/0/processes")).isEqualTo(Output.expected("['1','2']"));
    assertThat(devices.at("/0/ops").asLong()).isEqualTo(3);
    assertThat(devices.at("/0/busyNs").asLong()).isCloseTo(5 * MS, within(10L));
    assertThat(devices.at("/0/idleNs").asLong()).isCloseTo(3 * MS, within(10L));
    assertThat(devices.at("/0/peakMemoryBytes").asLong()).isEqualTo(6 * MIB);
    assertThat(Output.ok("summary", folder).out()).contains("on test-host, shared by 2 processes");
  }

  @Test
  void theTimeBetweenTwoRunsIsNotIdle() throws IOException {
    for (int pid = 1; pid <= 2; pid++) {
      try (Recording app = process(pid, "pciAddress", "a")) {
        app.trace.properties(DefinitionKind.PROCESS, "epochOffsetNs", "" + pid * 3_600_000L * MS);
        app.malloc(MIB);
        app.launch("k", 10 * US);
        app.pass(MS);
        app.launch("k", 10 * US);
      }
    }
    JsonNode device = devices().get(0);

    assertThat(device.get("busyNs").asLong()).isEqualTo(40 * US);
    assertThat(device.get("idleNs").asLong()).isEqualTo(2 * 992 * US);
    assertThat(device.get("peakMemoryBytes").asLong()).isEqualTo(MIB);
  }

  @Test
  void aGpuIsKnownByItsUuidOrElseByItsHostAndAddress() throws IOException {
    String[][] hostsAndUuids = {{"a", ""}, {"b", ""}, {"pod1", "x"}, {"pod2", "x"}, {"pod2", "y"}};
    for (int pid = 0; pid < hostsAndUuids.length; pid++) {
      try (Recording app = process(pid, "pciAddress", "same", "uuid", hostsAndUuids[pid][1])) {
        app.trace.properties(DefinitionKind.PROCESS, "host", hostsAndUuids[pid][0]);
        app.launch("k", MS);
      }
    }
    assertThat(devices().findValuesAsText("ops")).containsExactly("1", "1", "2", "1");
  }
}
