package dev.hiptrace.it.instances;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.hiptrace.it.harness.App;
import dev.hiptrace.it.harness.Build;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SlowRequestTest {
  @TempDir static Path folder;

  @BeforeAll
  static void serve() {
    App.of(folder, BusyServer.class, "pooled-lock", "virtual-lock", "virtual-sleep").trace();
  }

  @ParameterizedTest
  @CsvSource({
    "pooled-lock,   locks, waiting for a ReentrantLock, reloadCache",
    "virtual-lock,  locks, waiting for a ReentrantLock, reloadCache",
    "virtual-sleep, host,  sleeping,                    pollDatabase"
  })
  void thePlantedRequestIsNamedWithItsReason(String round, String part, String what, String method)
      throws IOException {
    String json =
        Build.hiptrace(
                "summary", "--by=request", "--context=round=" + round, "--format=json", folder)
            .succeeded()
            .stdout();
    JsonNode requests = new ObjectMapper().readTree(json);
    JsonNode slowest = requests.at("/slowest/0");

    assertThat(requests.at("/time/count").asInt()).isEqualTo(BusyServer.REQUESTS);
    assertThat(slowest.get("name").asText()).isEqualTo(round + "-" + BusyServer.SLOW);
    assertThat(slowest.at("/reason/part").asText()).as("%s", slowest).isEqualTo(part);
    assertThat(slowest.at("/reason/what").asText()).isEqualTo(what);
    assertThat(slowest.at("/reason/line").asText())
        .startsWith(BusyServer.class.getName() + "." + method + ":");
    assertThat(slowest.at("/parts/" + part + "Ns").asLong())
        .isGreaterThan(BusyServer.DELAY_MS * 1_000_000 / 2);
    assertThat(slowest.get("ops").asInt()).isEqualTo(1);
    assertThat(slowest.at("/parts/gpuNs").asLong()).isGreaterThan(900_000);
  }
}
