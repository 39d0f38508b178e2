package dev.hiptrace.it.signatures;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.hiptrace.it.harness.Build;
import dev.hiptrace.it.harness.Output;
import dev.hiptrace.it.harness.Running;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.encoding.ParameterType;
import dev.hiptrace.trace.encoding.Signature;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** The probe's signatures for one runtime, as its own parser lays them out. */
final class ProbeTable {
  private static final Path EXCUSES =
      Build.ROOT.resolve(
          "it-tests/src/test/resources/dev/hiptrace/it/signatures/without-signature.txt");

  private static final Pattern TAKES_STREAM =
      Pattern.compile(
          "(?s).*\\b((hipStream_t|CUstream|cudaStream_t) \\w|\\w*([lL]aunchConfig(_t)?|LAUNCH_CONFIG) ?\\*).*");
  private static final Pattern RETURNS_HANDLE =
      Pattern.compile(
          "(?s).*\\b(void ?\\*|\\w*[dD]eviceptr\\w*|\\w+PitchedPtr|\\w+Stream_t|CUstream) ?\\*.*");
  private static final Pattern GIVES_WORK =
      Pattern.compile(".*(Memcpy|Memset|Launch(?!HostFunc)).*");
  private static final Pattern ALLOCATES =
      Pattern.compile(".*(Malloc|MemAlloc|MemMap|MemCreate).*");
  private static final Set<ApiCall.Category> WORK =
      Set.of(
          ApiCall.Category.COPY,
          ApiCall.Category.FILL,
          ApiCall.Category.LAUNCH,
          ApiCall.Category.GRAPH_LAUNCH);

  /** One of a runtime's callbacks, with the offset and the size of each recorded parameter. */
  private record Layout(String callback, String key, List<String> numbers) {
    String function() {
      return key.replaceAll("@.*", "");
    }
  }

  private final String runtime;
  private final Path folder;
  private final Path printer = Build.probeTool("print_signatures");
  private final Map<String, Signature> signatures;

  ProbeTable(String runtime, Path folder) {
    this.runtime = runtime;
    this.folder = folder;
    signatures =
        Output.of(printer, runtime, "lines")
            .succeeded()
            .stdout()
            .lines()
            .map(Signature::parse)
            .collect(toMap(Signature::name, signature -> signature));
  }

  /** The lines that none of these callbacks uses. */
  Set<String> unusedLines(Collection<String> callbacks) throws IOException {
    Set<String> used =
        layouts(callbacks).stream()
            .flatMap(layout -> signatureOf(layout).stream())
            .map(Signature::name)
            .collect(toSet());
    return signatures.keySet().stream().filter(name -> !used.contains(name)).collect(toSet());
  }

  /**
   * The functions that need a signature or more of one, and have no excuse. The map has the members
   * of each callback's structure, as the header spells them.
   */
  Set<String> lacking(Map<String, String> members) throws IOException {
    String excuses =
        Files.readAllLines(EXCUSES).stream()
            .filter(line -> !line.isEmpty() && !line.startsWith("#"))
            .collect(joining("|", "(hip|hipDrv|cu|cuda)?(", ")"));
    return layouts(members.keySet()).stream()
        .filter(layout -> !isCovered(layout, members.get(layout.callback)))
        .map(Layout::function)
        .filter(name -> !name.matches(excuses))
        // A function that has a _v2 is only exported for programs from before that release.
        .filter(name -> signatures.containsKey(name) || !signatures.containsKey(name + "_v2"))
        .collect(toSet());
  }

  private boolean isCovered(Layout layout, String members) {
    boolean takesStream = TAKES_STREAM.matcher(members).matches();
    boolean givesWork = GIVES_WORK.matcher(layout.function()).matches();
    boolean makes =
        RETURNS_HANDLE.matcher(members).matches() || ALLOCATES.matcher(layout.function()).matches();
    return signatureOf(layout)
        .map(
            known ->
                (!takesStream || readsStream(known))
                    && (!givesWork || WORK.contains(known.category())))
        .orElse(!takesStream && !givesWork && !makes);
  }

  private static boolean readsStream(Signature signature) {
    return signature.category() == ApiCall.Category.STREAM_CREATE
        || signature.category() == ApiCall.Category.STREAM_DESTROY
        || signature.recorded().stream().anyMatch(each -> each.type() == ParameterType.STREAM);
  }

  /** C++ that compiles only if each recorded parameter has the header's name, offset and size. */
  List<String> assertions(Collection<String> callbacks, UnaryOperator<String> structureOf)
      throws IOException {
    List<String> assertions = new ArrayList<>();
    for (Layout layout : layouts(callbacks)) {
      List<Signature.Parameter> parameters =
          signatureOf(layout).map(Signature::recorded).orElse(List.of());
      String arguments = structureOf.apply(layout.callback);
      for (int i = 0; i < parameters.size(); i++) {
        Signature.Parameter parameter = parameters.get(i);
        String type =
            parameter.indirect()
                ? "__typeof__(*((%s*)0)->%s)".formatted(arguments, parameters.get(0).name())
                : arguments;
        // Of a pitched pointer that is returned, only its first member is read.
        String part =
            !parameter.returned() ? "" : parameter.name().equals("pitchedDevPtr") ? "->ptr" : "[0]";
        assertions.add(
            "static_assert(offsetof(%1$s, %2$s) == %3$s && sizeof(((%1$s*)0)->%2$s%4$s) == %5$s);"
                .formatted(
                    type,
                    parameter.name(),
                    layout.numbers.get(2 * i),
                    part,
                    layout.numbers.get(2 * i + 1)));
      }
    }
    return assertions;
  }

  void compile(List<String> assertions, Path include, String header) throws IOException {
    Path source = Files.write(folder.resolve("parameters.cpp"), assertions);
    Output.of(
            "g++",
            "-fsyntax-only",
            "-std=gnu++17",
            "-D__HIP_PLATFORM_AMD__",
            "-I" + include,
            "-include",
            "cstddef",
            "-include",
            header,
            source)
        .succeeded();
  }

  private Optional<Signature> signatureOf(Layout layout) {
    return Optional.ofNullable(
        signatures.getOrDefault(layout.key, signatures.get(layout.function())));
  }

  private List<Layout> layouts(Collection<String> callbacks) throws IOException {
    Path input = Files.write(folder.resolve("callbacks"), callbacks);
    ProcessBuilder command =
        new ProcessBuilder(printer.toString(), runtime, "layouts").redirectInput(input.toFile());
    return new Running(command)
        .await()
        .succeeded()
        .stdout()
        .lines()
        .map(line -> List.of(line.split(" ", -1)))
        .map(words -> new Layout(words.get(0), words.get(1), words.subList(2, words.size())))
        .toList();
  }

  /**
   * The members of each callback's structure, by the callback's name. The patterns capture a name
   * in the list of all callbacks, and what follows a structure's closing brace.
   */
  static Map<String, String> structures(String headers, String callback, String structure) {
    Map<String, String> members = new TreeMap<>();
    Pattern.compile(callback)
        .matcher(headers)
        .results()
        .forEach(match -> members.put(match.group(1), ""));
    Pattern.compile("\\{([^{}]*)\\} " + structure + ";")
        .matcher(headers)
        .results()
        .forEach(match -> members.put(match.group(2), match.group(1)));
    return members;
  }

  /** The callbacks that have a structure. */
  static List<String> withArguments(Map<String, String> members) {
    return members.keySet().stream().filter(name -> !members.get(name).isEmpty()).toList();
  }
}
