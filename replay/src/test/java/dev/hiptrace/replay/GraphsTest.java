package dev.hiptrace.replay;

import static dev.hiptrace.replay.Recording.MS;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GraphsTest {
  @TempDir Path folder;
  @TempDir Path scratch;

  /** Two replays of three kernels, whose capture is not in the trace. */
  @BeforeEach
  void record() throws IOException {
    try (Recording app = new Recording(folder)) {
      long attend = app.path("app.Main.main:3", "app.Main.serve:8", "app.Model.forward:20");
      long project = app.path("app.Main.main:3", "app.Main.serve:8", "app.Model.forward:21");
      app.at("app.Main.main:3", "app.Main.serve:9");
      app.launchGraph("k", MS, attend, attend, project);
      app.launchGraph("k", MS, attend, attend, project);
    }
  }

  @Test
  void aGraphsTimeGoesToTheLinesThatCapturedIt() {
    JsonNode summary = Output.ok("summary", "--format", "json", folder).json();

    assertThat(summary.get("callers").findValuesAsText("caller"))
        .containsExactly("app.Model.forward:20", "app.Model.forward:21", "app.Main.serve:9");
    assertThat(summary.get("callers").findValues("gpuNs"))
        .map(JsonNode::asLong)
        .containsExactly(4 * MS, 2 * MS, 0L);
    assertThat(summary.at("/callers/0/graphsLaunchedAt/0").asText()).isEqualTo("app.Main.serve:9");
    assertThat(summary.at("/kernels/0/caller").asText()).isEqualTo("app.Model.forward:20");
    assertThat(Output.ok("summary", folder).out())
        .containsPattern("app.Model.forward:20 +Main.serve:9\n")
        .containsPattern(
            "Main.serve:9 > Hip.call:9\n.*  \\(captured at\\) > Main.serve:8\n.*  Model.forward:20");
  }

  @Test
  void anOptionGivesTheTimeToTheLaunch() {
    JsonNode summary =
        Output.ok("summary", "--format", "json", "--graphs", "launch", folder).json();
    assertThat(summary.get("callers").findValuesAsText("caller"))
        .containsExactly("app.Main.serve:9");
  }

  @Test
  void aMethodThatCapturedOpsSelectsThem() {
    JsonNode summary =
        Output.ok("summary", "--format", "json", "--range", "Model.forward", folder).json();
    assertThat(summary.at("/total/ops").asLong()).isEqualTo(6);
  }

  @Test
  void aRecordHasBothPaths() {
    JsonNode op = Output.ok("replay", "--format", "jsonl", folder).lines("op").getFirst();

    assertThat(op.at("/path/1").asText()).isEqualTo("app.Main.serve:9");
    assertThat(op.at("/capturePath/2").asText()).isEqualTo("app.Model.forward:20");
    assertThat(op.get("capturePathExact").asBoolean()).isTrue();
    assertThat(Output.ok("replay", folder).out()).contains("captured at Model.forward:21");
  }

  @Test
  void flameGraphsHaveTheCaptureUnderTheLaunch() throws IOException {
    assertThat(Output.export("collapsed", folder, scratch))
        .content()
        .contains(
            "app.Main.main:3;app.Main.serve:9;app.Hip.call:9;(captured at);app.Main.serve:8;app.Model.forward:20;app.Hip.call:9;k 4000000\n");
    JsonNode report = Output.report(folder, scratch);
    assertThat(report.get("flameGraph").findValuesAsText("name"))
        .containsSubsequence("app.Main.serve:9", "(captured at)", "app.Model.forward:20");
    assertThat(report.at("/timeline/labels").findValuesAsText("capturedAt"))
        .containsExactly("app.Model.forward:20", "app.Model.forward:21");
  }

  @Test
  void exportsLeadFromAnOpToItsCapture() throws Exception {
    try (Connection database =
            DriverManager.getConnection("jdbc:sqlite:" + Output.export("sqlite", folder, scratch));
        ResultSet row =
            database
                .createStatement()
                .executeQuery(
                    "SELECT count(*) FROM ops JOIN paths ON paths.scope_id = capture_scope_id WHERE caller = 'app.Model.forward:20' AND capture_path_exact")) {
      assertThat(row.getInt(1)).isEqualTo(4);
    }
    Path csv = Output.export("csv", folder, scratch);
    String id =
        Files.readAllLines(csv.resolve("42_java_paths.csv")).stream()
            .filter(line -> line.contains("forward:21"))
            .findFirst()
            .orElseThrow()
            .split(",", 2)[0];
    assertThat(Files.readAllLines(csv.resolve("42_java_ops.csv")))
        .filteredOn(line -> line.contains("," + id + ","))
        .hasSize(2);
    assertThat(Output.export("perfetto", folder, scratch))
        .content(StandardCharsets.ISO_8859_1)
        .contains("capturedAt", "app.Model.forward:21");
  }
}
