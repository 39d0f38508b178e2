package dev.hiptrace.replay.export;

import static dev.hiptrace.replay.Recording.MIB;
import static dev.hiptrace.replay.Recording.MS;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.replay.Output;
import dev.hiptrace.replay.Recording;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FilteredExportsTest {
  @TempDir Path folder;
  @TempDir Path scratch;

  @BeforeEach
  void record() throws IOException {
    try (Recording app = new Recording(folder)) {
      long buffer = app.malloc(MIB);
      app.malloc(2 * MIB);
      app.trace.context("request", "1");
      app.launch("kernelOfOne", 10 * MS);
      app.sync();
      app.trace.context("request", "2");
      app.launch("kernelOfTwo", 10 * MS);
      app.sync();
      app.free(buffer);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"perfetto", "csv", "sqlite", "collapsed", "chronicle"})
  void anExportHasOnlyWhatPassesAndSaysSo(String format) throws IOException {
    Path written = scratch.resolve(format);

    Output output =
        Output.ok("export", "--format", format, "-o", written, "--context", "request=2", folder);

    StringBuilder bytes = new StringBuilder();
    try (Stream<Path> files = Files.walk(written)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        bytes.append(Files.readString(file, ISO_8859_1));
      }
    }
    assertThat(Stream.of("kernelOfOne", "kernelOfTwo", "Filtered: "))
        .filteredOn(text -> bytes.indexOf(text) >= 0)
        .containsExactly("kernelOfTwo", "Filtered: ");
    assertThat(output.err()).contains("Filtered: this is only what passes --context request=2.");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--format=text", "--format=jsonl", "--follow"})
  void soHasReplay(String option) {
    Output output = Output.ok("replay", option, "--kernel", "*two", folder);

    assertThat(output.out()).contains("kernelOfTwo").doesNotContain("kernelOfOne", "hipMalloc");
    assertThat(output.err()).contains("Filtered: ");
  }

  @Test
  void perfettoShowsWhatWasRunningAndHeldAtFrom() throws IOException {
    Path file = scratch.resolve("part");

    Output.ok("export", "--format=perfetto", "-o", file, "--from=4ms", "--to=5ms", folder);

    PerfettoTrace trace = new PerfettoTrace(file);
    assertThat(trace.slices("kernel"))
        .extracting(PerfettoTrace.Slice::name)
        .containsExactly("kernelOfOne");
    assertThat(trace.counts).containsExactly(3 * MIB);
  }
}
