package dev.hiptrace.it.cuda;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.it.harness.Output;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the probe's own declarations against NVIDIA's headers. */
class CuptiDeclarationsTest {
  static List<String> releases() {
    return Sdk.RELEASES;
  }

  @ParameterizedTest
  @MethodSource("releases")
  void structuresAndConstantsAgree(String release) throws IOException {
    Path sdk = Sdk.release(release);
    String records = read(sdk, "cupti_activity.h");

    compile(
        sdk,
        Sdk.TESTS.resolve("cupti_declarations.c"),
        "-DKernel=" + newest(records, "Kernel"),
        "-DCopy=" + newest(records, "Memcpy"),
        "-DPeerCopy=" + newest(records, "MemcpyPtoP"),
        "-DFill=" + newest(records, "Memset"),
        "-DMigration=" + newest(records, "UnifiedMemoryCounter"));
  }

  @Test
  void occupancyIsWhatNvidiasCalculatorSays(@TempDir Path folder) {
    Path program = folder.resolve("agrees");
    Output.of(
            "cc",
            "-w",
            "-include",
            Sdk.PROBE.resolve("base/base.h"),
            "-DPROBE_TEST",
            "-I" + Sdk.release(Sdk.RELEASES.getLast()).resolve("include"),
            "-iquote",
            Sdk.PROBE,
            "-o",
            program,
            Sdk.TESTS.resolve("cuda_occupancy_agrees.c"))
        .succeeded();

    assertThat(Output.of(program).succeeded().stdout()).isEmpty();
  }

  private static String newest(String header, String record) {
    String name = "CUpti_Activity" + record;
    return name
        + matches(header, "\\} " + name + "(\\d+);").stream()
            .mapToInt(Integer::parseInt)
            .max()
            .orElseThrow();
  }

  @ParameterizedTest
  @MethodSource("releases")
  void theLibraryHasEachFunctionThatIsLookedUp(String release) throws IOException {
    String sources =
        Files.readString(Sdk.PROBE.resolve("cuda/cupti_library.c"))
            + Files.readString(Sdk.PROBE.resolve("cuda/pc_sampling.c"));
    boolean hasCounters = !release.equals("12.2");
    if (hasCounters) {
      sources += Files.readString(Sdk.PROBE.resolve("cuda/counter_sampler.c"));
    }
    String symbols =
        Output.of("nm", "-D", Sdk.release(release).resolve("lib/libcupti.so")).succeeded().stdout();

    assertThat(matches(sources, "dlsym\\(library, \"(\\w+)"))
        .hasSize(hasCounters ? 42 : 23)
        .isSubsetOf(matches(symbols, " T (\\w+)"));
  }

  private static void compile(Path sdk, Path source, String... flags) {
    Stream<Object> command =
        Stream.of(
            "cc", "-fsyntax-only", "-I" + sdk.resolve("include"), "-iquote", Sdk.PROBE, source);
    Output.of(Stream.concat(command, Stream.of(flags)).toArray()).succeeded();
  }

  private static String read(Path sdk, String header) throws IOException {
    return Files.readString(sdk.resolve("include").resolve(header), ISO_8859_1);
  }

  private static List<String> matches(String text, String pattern) {
    return Pattern.compile(pattern).matcher(text).results().map(match -> match.group(1)).toList();
  }
}
