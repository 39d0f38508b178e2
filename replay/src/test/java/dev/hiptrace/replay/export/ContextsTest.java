package dev.hiptrace.replay.export;

import static dev.hiptrace.replay.Recording.MS;
import static dev.hiptrace.replay.Recording.US;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.replay.Awkward;
import dev.hiptrace.replay.Output;
import dev.hiptrace.replay.Recording;
import dev.hiptrace.trace.HostSample;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ContextsTest {
  private static final String AWKWARD = Awkward.NAMES.get(2);

  @TempDir Path folder;
  @TempDir Path scratch;

  @BeforeEach
  void record() throws IOException {
    try (Recording app = new Recording(folder)) {
      app.pass(US);
      long beginNs = app.now();
      app.trace.context("spark.stage", "3", "user", AWKWARD);
      app.pass(US);
      app.launch("tagged", MS);
      app.mark("m");
      app.spend(HostSample.State.RUNNING, 2 * MS);
      app.range("r", beginNs + US / 2);
      app.pass(US);
      app.at(0).trace.span(app.fields(beginNs, app.now() - beginNs));
      app.trace.context();
      app.at("app.Main.main:4").launch("plain", 2 * MS);
    }
  }

  @Test
  void jsonLinesHaveTheContextWhereverTheyHaveTheThread() {
    Output output = Output.ok("replay", "--format", "jsonl", folder);

    for (String type : List.of("api", "op", "mark", "range", "sample", "contextSpan")) {
      assertThat(output.lines(type).getFirst().get("context").properties())
          .extracting(pair -> pair.getKey() + "=" + pair.getValue().textValue())
          .containsExactly("spark.stage=3", "user=" + AWKWARD);
    }
    assertThat(output.lines("op").getLast().has("context")).isFalse();
  }

  @Test
  void sqliteGroupsByAKey() throws SQLException {
    Path file = Output.export("sqlite", folder, scratch);

    assertThat(
            ExportTest.query(
                file,
                "SELECT coalesce(context ->> '$.\"spark.stage\"', 'none') AS stage, sum(end_ns - begin_ns) FROM ops GROUP BY stage"))
        .containsExactly(List.of("3", "1000000"), List.of("none", "2000000"));
    assertThat(ExportTest.query(file, "SELECT context ->> 'user', end_ns - begin_ns FROM contexts"))
        .containsExactly(List.of(AWKWARD, "2004000"));
  }

  @Test
  void perfettoAndCsvHaveItOnAnOp() throws IOException {
    PerfettoTrace trace = new PerfettoTrace(Output.export("perfetto", folder, scratch));
    Path csv = Output.export("csv", folder, scratch);

    assertThat(trace.slices("kernel").getFirst().texts())
        .containsEntry("context.spark.stage", "3")
        .containsEntry("context.user", AWKWARD);
    assertThat(trace.slices("context"))
        .extracting(PerfettoTrace.Slice::track)
        .containsExactly("Thread main (1)");
    String cell = ExportTest.rows(csv.resolve("42_java_ops.csv")).getFirst().get("Context");
    assertThat(Output.parse(cell).get("user").asText()).isEqualTo(AWKWARD);
  }

  @Test
  void textNestsWorkInItsContextAndKeepsAValueOnOneLine() {
    String pairs = "{spark.stage=3, user=two\\nlines; \"quoted\", \\u001b[31mred}";

    assertThat(Output.ok("replay", folder).out())
        .contains(
            "main            enter context " + pairs + "\n",
            "main                enter hipModuleLaunchKernel(stream=0x0) tagged #1 " + pairs,
            "kernel tagged #1 " + pairs + " on default stream",
            "main            exit  context " + pairs + "  2.00 ms",
            "kernel plain #2 on default stream");
  }
}
