package dev.hiptrace.tools;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.hiptrace.gpu.SimulatedJvm;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TopologyTest {
  private final SimulatedJvm jvm = new SimulatedJvm();

  @ParameterizedTest
  @CsvSource({"6.3.3,topology", "6.1.0,topology", "6.0.2,bandwidth -t"})
  void printsTheSimulatedMachine(String version, String line) throws Exception {
    assertThat(Tools.text(jvm.with("HIP_VERSION", version), line))
        .startsWith("HIP " + version.substring(0, 3) + " on simulated GPUs")
        .containsPattern("0 CPU .+ N/A \\d+\n")
        .containsPattern("2 GPU Simulated GPU 0000:02:00.0 4\\d{3}\n")
        .endsWith(
            """
            Peer access
            from\\to 0 1 2
            0 yes yes yes
            1 yes yes yes
            2 yes yes yes

            NUMA distance
            from\\to 0 1 2
            0 N/A 20 20
            1 20 N/A 15
            2 20 15 N/A

            Link type
            from\\to 0 1 2
            0 N/A PCIe PCIe
            1 PCIe N/A xGMI
            2 PCIe xGMI N/A
            """);
  }

  @Test
  void gpusWithNoPeerAccessHaveNoLink() throws Exception {
    JsonNode report = Tools.json(jvm.with("HSASIM_PEERS", 0), "topology");
    assertThat(report.get("simulated").asBoolean()).isTrue();
    assertThat(report.at("/devices/1").fieldNames())
        .toIterable()
        .containsExactly("index", "type", "name", "pciAddress", "allocatableBytes");
    assertThat(report.at("/access/1").toString()).isEqualTo("[true,true,false]");
    assertThat(report.at("/links/1").toString())
        .isEqualTo("[{\"type\":\"PCIe\",\"numaDistance\":20},null,null]");
  }

  @Test
  void hiddenDevicesAreLeftOut() throws Exception {
    jvm.with("HSASIM_GPUS", 3).with("HIP_VISIBLE_DEVICES", 2);
    JsonNode report = Tools.json(jvm, "topology");
    assertThat(report.get("devices").findValuesAsText("pciAddress"))
        .containsExactly("0000:03:00.0");
    assertThat(report.at("/links/0/1/type").asText()).isEqualTo("PCIe");
  }

  @Test
  void noDeviceIsOneLineAndExitCodeOne() throws Exception {
    Tools.run(jvm.with("HSASIM_GPUS", 0), "topology").failed(1, "hiptrace: ", "hipErrorNoDevice");
  }
}
