package dev.hiptrace.tools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.hiptrace.gpu.SimulatedJvm;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LatencyTest {
  private final SimulatedJvm jvm = new SimulatedJvm();

  @Test
  void printsTenIterationsAndTheirSummaryTheSameInAnyLocale() throws Exception {
    jvm.option("-Duser.language=ar").option("-Duser.country=EG");
    String times = " \\d+\\.\\d{3} \\d+\\.\\d{3}\n";
    assertThat(Tools.text(jvm, "latency"))
        .contains("simulated GPUs", "grid 1, block 1")
        .containsPattern("events us\n(\\d+" + times + "){10}average")
        .containsPattern(
            "average"
                + times
                + "minimum"
                + times
                + "maximum"
                + times
                + "standard deviation"
                + times);
  }

  @Test
  void theSummaryIsThatOfTheIterations() throws Exception {
    JsonNode report = Tools.json(jvm, "latency 2 8 64");
    assertThat(report.get("iterations")).hasSize(2);
    assertThat(report.get("grid").asInt()).isEqualTo(8);
    assertThat(report.get("block").asInt()).isEqualTo(64);
    Map.of("cpu", "cpuMicros", "events", "eventMicros")
        .forEach(
            (summary, field) -> {
              double first = report.at("/iterations/0/" + field).asDouble();
              double second = report.at("/iterations/1/" + field).asDouble();
              JsonNode found = report.get(summary);
              assertThat(found.get("minimumMicros").asDouble())
                  .isPositive()
                  .isEqualTo(Math.min(first, second));
              assertThat(found.get("maximumMicros").asDouble()).isEqualTo(Math.max(first, second));
              assertThat(found.get("averageMicros").asDouble())
                  .isCloseTo((first + second) / 2, within(1e-6));
              assertThat(found.get("standardDeviationMicros").asDouble())
                  .isCloseTo(Math.abs(first - second) / 2, within(1e-6));
            });
  }

  @Test
  void theRuntimeSeesThreeWarmUpsAndTheTimedLaunchesOnly() throws Exception {
    String log = Tools.run(jvm.with("AMD_LOG_LEVEL", 3), "latency 4").err();
    assertThat(log.lines().filter(line -> line.contains("hipModuleLaunchKernel: Returned")))
        .hasSize(7);
  }

  @ParameterizedTest
  @CsvSource({
    "0,iterations must be",
    "-3,iterations must be",
    "ten,not 'ten'",
    "99999999999999999999,from 1 to 1000000",
    "1 0,grid must be",
    "1 4194304 1024,from 1 to 4194303",
    "1 1 1025,block must be",
    "--format xml,use text or json"
  })
  void refusesBadArguments(String arguments, String message) {
    Tools.runHere("latency " + arguments).failed(2, message);
  }
}
