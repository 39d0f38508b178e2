package dev.hiptrace.it.cuda;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.it.harness.Output;
import dev.hiptrace.it.harness.Running;
import dev.hiptrace.trace.encoding.Signature;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the probe's own declarations against NVIDIA's headers. */
class CuptiDeclarationsTest {
  private static final List<String> RELEASES = List.of("12.2", "12.9", "13.2");

  @TempDir Path folder;

  static List<String> releases() {
    return RELEASES;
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
        "-DFill=" + newest(records, "Memset"));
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
    String symbols =
        Output.of("nm", "-D", Sdk.release(release).resolve("lib/libcupti.so")).succeeded().stdout();

    assertThat(matches(sources, "dlsym\\(library, \"(\\w+)"))
        .hasSize(22)
        .isSubsetOf(matches(symbols, " T (\\w+)"));
  }

  @ParameterizedTest
  @MethodSource("releases")
  void eachRecordedParameterHasItsNamePlaceAndSize(String release) throws IOException {
    Path sdk = Sdk.release(release);
    Map<String, Signature> signatures = signatures();
    String structures =
        read(sdk, "generated_cuda_meta.h") + read(sdk, "generated_cuda_runtime_api_meta.h");
    List<String> assertions = new ArrayList<>();
    for (String[] layout : layouts(matches(structures, "\\} (cu\\w+)_params;"))) {
      for (int i = 2; i < layout.length; i += 2) {
        Signature.Parameter parameter = signatures.get(layout[1]).recorded().get(i / 2 - 1);
        assertions.add(assertion(layout[0] + "_params", parameter, layout[i], layout[i + 1]));
      }
    }

    assertThat(assertions).hasSizeGreaterThan(1000);
    // The headers give this parameter two names.
    assertions.replaceAll(
        line ->
            line.contains("(cuGraphLaunch_params") ? line.replace("hGraphExec", "hGraph") : line);
    assertions.addFirst("#include <cupti.h>");
    compile(sdk, Files.write(folder.resolve("parameters.c"), assertions));
  }

  private static String assertion(
      String arguments, Signature.Parameter parameter, String offset, String size) {
    String type = parameter.indirect() ? "typeof(*((" + arguments + "*)0)->config)" : arguments;
    // Of a cudaPitchedPtr that is returned, only its first member is read.
    String part =
        parameter.returned() && parameter.name().equals("pitchedDevPtr")
            ? "->ptr"
            : parameter.returned() ? "[0]" : "";
    return "_Static_assert(offsetof(%1$s, %2$s) == %3$s && sizeof(((%1$s*)0)->%2$s%4$s) == %5$s, \"%2$s\");"
        .formatted(type, parameter.name(), offset, part, size);
  }

  @Test
  void eachSignatureIsSomeReleasesFunctionAndNoLaunchOrTransferLacksOne() throws IOException {
    List<String> callbacks = new ArrayList<>();
    for (String release : RELEASES) {
      Path sdk = Sdk.release(release);
      callbacks.addAll(
          matches(
              read(sdk, "cupti_driver_cbid.h") + read(sdk, "cupti_runtime_cbid.h"),
              "TRACE_CBID_(cu\\w+)"));
    }
    Set<String> functions = layouts(callbacks).stream().map(layout -> layout[1]).collect(toSet());
    Set<String> known = signatures().keySet();

    assertThat(known).isSubsetOf(functions);
    // A function that has a _v2 is only exported for programs from before CUDA 3.2.
    assertThat(functions)
        .filteredOn(
            name ->
                name.matches("cu(da)?(Memcpy|Memset|Launch|GraphLaunch).*")
                    && !known.contains(name + "_v2"))
        .isSubsetOf(known);
  }

  private static Map<String, Signature> signatures() {
    return Output.of(Sdk.driver(), "lines")
        .succeeded()
        .stdout()
        .lines()
        .map(Signature::parse)
        .collect(toMap(Signature::name, signature -> signature));
  }

  private List<String[]> layouts(List<String> callbacks) throws IOException {
    Path input = Files.write(folder.resolve("callbacks"), callbacks);
    ProcessBuilder driver =
        new ProcessBuilder(Sdk.driver().toString(), "layouts").redirectInput(input.toFile());
    return new Running(driver)
        .await()
        .succeeded()
        .stdout()
        .lines()
        .map(line -> line.split(" ", -1))
        .toList();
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
