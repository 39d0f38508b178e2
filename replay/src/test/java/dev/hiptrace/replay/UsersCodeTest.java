package dev.hiptrace.replay;

import static dev.hiptrace.replay.Recording.MIB;
import static dev.hiptrace.replay.Recording.MS;
import static dev.hiptrace.replay.Recording.US;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.trace.encoding.Field;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UsersCodeTest {
  @TempDir Path folder;
  @TempDir Path scratch;

  private void recordThroughALibrary() throws IOException {
    try (Recording app = new Recording(folder)) {
      app.at("acme.gpuapp.Main.main:3", "acme.gpu.Blas$Op.run:10").launch("k", MS);
      app.at("acme.gpuapp.Main.main:3", "acme.gpu.Blas$Op.run:11").launch("k", MS);
      app.call("hipSetDevice other", US, call -> call[Field.CALL_RESULT] = 101);
    }
  }

  private List<String> callers(Object... options) {
    Stream<Object> command = Stream.of("summary", "--format", "json", folder);
    return Output.ok(Stream.concat(command, Stream.of(options)).toArray())
        .json()
        .get("callers")
        .findValuesAsText("caller");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "acme.gpu",
        "acme.gpu.",
        "acme.gpu.*",
        "acme.gpu.**",
        "acme/gpu/",
        " other , acme.gpu,",
        "acme.gpu.Blas",
        "*.gpu"
      })
  void skipTakesAPackageAsPeopleTypeIt(String typed) throws IOException {
    recordThroughALibrary();
    assertThat(callers("--skip", typed)).containsExactly("acme.gpuapp.Main.main:3");
  }

  @ParameterizedTest
  @ValueSource(strings = {"summary", "findings", "replay", "diff"})
  void skipChangesTheCallerThatACommandPrints(String command) throws IOException {
    recordThroughALibrary();
    assertThat(Output.ok(command, folder, folder).out())
        .containsPattern("(at +|  )(acme.gpu.)?Blas.Op.run");
    assertThat(Output.ok(command, "--skip", "app", "--skip", "acme.gpu", folder, folder).out())
        .containsPattern("(at +|  )(acme.gpuapp.)?Main.main")
        .doesNotContain("at Blas", "acme.gpu.Blas");
  }

  @Test
  void skipChangesTheCallerInFiles() throws IOException {
    recordThroughALibrary();
    Output.ok("export", "--skip", "acme.gpu", "--format", "csv", "--output", scratch, folder);
    Output.ok("report", "--skip", "acme.gpu", "--output", scratch.resolve("r.html"), folder);

    assertThat(scratch.resolve("42_java_paths.csv"))
        .content()
        .containsPattern("\\d,\"?acme.gpuapp.Main.main:3\"?,");
    assertThat(scratch.resolve("r.html"))
        .content()
        .contains("\"where\":\"acme.gpuapp.Main.main:3\"");
  }

  @Test
  void aSkipThatMatchesNothingOrIsNoNameIsPointedOut() throws IOException {
    recordThroughALibrary();
    assertThat(Output.ok("doctor", "--skip", "acme.gup,acme.gpu", folder).out())
        .contains("--skip acme.gup matches no class")
        .doesNotContain("acme.gpu matches");
    Output refused = Output.of("summary", "--skip", "acme gpu", folder);
    assertThat(refused.exitCode()).isEqualTo(2);
    assertThat(refused.err()).contains("'acme gpu' is not a package");
  }

  @Test
  void keepMakesAFrameworksPackageTheUsers() throws IOException {
    try (Recording app = new Recording(folder)) {
      app.at("acme.Main.main:3", "org.apache.spark.sql.acme.Join.run:8").launch("k", MS);
    }
    assertThat(callers()).containsExactly("acme.Main.main:3");
    assertThat(callers("--skip", "org.apache", "--keep", "org.apache.spark.sql.acme"))
        .containsExactly("org.apache.spark.sql.acme.Join.run:8");
  }

  @Test
  void aFindingPointsPastABridgeMethod() throws IOException {
    try (Recording app = new Recording(folder)) {
      app.at("acme.Main.main:3").launch("k", MS);
      app.at("acme.Main.main:4", "acme.Main$Task.call:20", "acme.Main$Task.call:21").malloc(MIB);
    }
    assertThat(Output.ok("findings", folder).out()).contains("at   acme.Main$Task.call:21");
  }

  @Test
  void aPathThatIsCutKeepsTheUsersFrameAndWholeNames() throws IOException {
    List<String> frames = new ArrayList<>();
    IntStream.range(0, 60)
        .forEach(
            i ->
                frames.add(
                    "org.apache.spark.WholeStageCodegenEvaluatorFactory.evaluate" + i + ":1"));
    frames.add("acme.ScoringFunctionWithARatherLongName.applyToEveryRowOfThePartition:7");
    IntStream.range(0, 60).forEach(i -> frames.add("ai.djl.nn.SequentialBlock.forward" + i + ":1"));
    frames.add("ai.djl.pytorch.jni.PyTorchLibrary.torchFromBuffer:0");
    try (Recording app = new Recording(folder)) {
      app.at(app.trace.path(frames.toArray(String[]::new)));
      IntStream.range(0, 30).forEach(_ -> app.free(app.malloc(MIB)));
    }
    String own = "ScoringFunctionWithARatherLongName.applyToEveryRowOfThePartition:7";

    assertThat(Output.ok("summary", folder).out())
        .contains("  ... > " + own + " > ... > PyTorchLibrary.torchFromBuffer\n");
    assertThat(Output.ok("findings", folder).out())
        .containsPattern("path \\.\\.\\. > .* > " + own + " > .* > \\.\\.\\.\n");
    assertThat(Output.report(folder, scratch).at("/findings/0/path").toString()).contains(own);
  }
}
