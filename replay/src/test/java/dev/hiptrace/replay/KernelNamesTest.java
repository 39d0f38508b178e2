package dev.hiptrace.replay;

import static dev.hiptrace.replay.Recording.MS;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.hiptrace.replay.text.Bundled;
import dev.hiptrace.replay.text.KernelGist;
import dev.hiptrace.replay.text.KernelLabels;
import dev.hiptrace.replay.text.Text;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KernelNamesTest {
  /** Libraries' kernels by their short names. */
  static final Map<String, String> KERNELS =
      Bundled.text(KernelNamesTest.class, "kernel-names.txt")
          .lines()
          .map(line -> line.split("\t", 2))
          .collect(toMap(row -> row[0], row -> row[1]));

  @TempDir Path folder;
  @TempDir Path scratch;

  @BeforeEach
  void record() throws IOException {
    try (Recording app = new Recording(folder)) {
      KERNELS.values().forEach(name -> app.launch(name, MS));
    }
  }

  @Test
  void tablesShowWhatAKernelDoesAndSayHowToSeeTheRest() {
    assertThat(Output.ok("summary", "--top", "99", folder).out())
        .contains(KERNELS.keySet())
        .contains("--all gives them in full")
        .doesNotContain("at::native");
    assertThat(Output.ok("summary", "--all", folder).out()).contains(KERNELS.values());
    assertThat(Output.ok("diff", folder, folder).out())
        .contains("gemvx::kernel<__half> [6]", "--all gives them in full")
        .doesNotContain("at::native");
    assertThat(Output.ok("diff", "--all", folder, folder).out()).contains(KERNELS.values());
  }

  @Test
  void jsonKeepsTheNameAndAddsTheShortOne() {
    assertThat(
            Output.ok("summary", "--format", "json", folder)
                .json()
                .get("kernels")
                .valueStream()
                .collect(
                    toMap(
                        row -> row.path("shortName").asText(row.get("name").asText()),
                        row -> row.get("name").asText())))
        .isEqualTo(KERNELS);
  }

  @Test
  void flameGraphsHaveShortNamesWithTheFullOnesInReach() throws IOException {
    Path file = Output.export("collapsed", folder, scratch);
    assertThat(file).content().contains(KERNELS.keySet()).doesNotContain("at::native");
    Output.ok("export", "--format", "collapsed", "--full-names", "--output", file, folder);
    assertThat(file).content().contains(KERNELS.values());

    JsonNode report = Output.report(folder, scratch);
    assertThat(report.get("flameGraph").findValuesAsText("name")).containsAll(KERNELS.keySet());
    assertThat(report.at("/timeline/labels").findValuesAsText("name"))
        .containsAll(KERNELS.keySet());
    assertThat(report.get("fullNames"))
        .hasSize(KERNELS.size() - 1)
        .allSatisfy(
            entry ->
                assertThat(KERNELS)
                    .containsEntry(entry.get("label").asText(), entry.get("name").asText()));
  }

  @ParameterizedTest
  @CsvSource({"'gemvx::kernel<__half> [7]', 1", "gemvx::kernel<__half>, 2", "GeluBackward*, 1"})
  void aShortNameWorksAsAFilter(String pattern, long ops) {
    assertThat(
            Output.ok("summary", "--format", "json", "--kernel", pattern, folder)
                .json()
                .at("/total/ops")
                .asLong())
        .isEqualTo(ops);
  }

  @Test
  void namesThatDifferInAnyWayNeverPrintAlike() {
    List<String> names =
        new ArrayList<>(
            List.of(
                "k<1>",
                "k<1> [#2]",
                "a\nb",
                "a\\nb",
                "void k<1>(int&)",
                "void k<1>(int)",
                "void a::k<1>(int)",
                "",
                "<>()",
                "void >("));
    for (int bits = 0; bits < 256; bits++) {
      String flags = String.join(", ", Integer.toBinaryString(256 + bits).split("", -1));
      names.add("void flash::forward<" + flags + ">(Params)");
      names.add("x".repeat(100) + bits + "x".repeat(100));
    }
    KernelLabels labels = new KernelLabels(names.stream());

    assertThat(names)
        .map(labels::of)
        .map(Text::printable)
        .doesNotHaveDuplicates()
        .allMatch(label -> label.length() < 110);
  }

  @Test
  void aSymbolTooLongForTheDemanglerStillGetsItsFunctorsName() {
    String symbol =
        "_ZN7cutlass13device_kernelIN5flash20enable_sm90_or_laterINS1_16FlashAttnFwdSm90I"
            + "Lb0E".repeat(300)
            + "NS_10bfloat16_tEEEEEEvNT_6ParamsE";
    assertThat(KernelGist.of(symbol)).isEqualTo("FlashAttnFwdSm90<bfloat16_t>");
  }

  @Test
  void aFindingShortensItsKernelsName(@TempDir Path trace) throws IOException {
    try (Recording app = new Recording(trace)) {
      for (int i = 0; i < 5; i++) {
        app.create("hipModuleLoadData module_load *handle:module ptr:image", 1);
        app.call("hipModuleGetFunction other text:kname", app.name("_ZN4blas4gemvIfEEvPT_i"));
      }
    }
    assertThat(Output.ok("findings", trace).out())
        .contains("The module with gemv<float> was", "--all gives it in full");
    assertThat(Output.ok("findings", "--all", trace).out())
        .contains("void blas::gemv<float>(float*, int)");
  }
}
