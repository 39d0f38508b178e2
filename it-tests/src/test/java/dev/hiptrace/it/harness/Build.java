package dev.hiptrace.it.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What {@code ./dev build} has made, and native code that tests need, built on first use. */
public final class Build {
  /** A test's runs of the command are too short to repay the second compiler. */
  public static final String QUICK_START = "HIPTRACE_JAVA_OPTS=-XX:TieredStopAtLevel=1";

  public static final Path ROOT =
      Path.of(System.getProperty("hiptrace.root", "..")).toAbsolutePath().normalize();
  public static final Path DIST = ROOT.resolve("target/hiptrace");
  public static final Path AGENT = DIST.resolve("lib/hiptrace-agent.jar");
  public static final Path SIMULATE = ROOT.resolve("simulator/simulate");
  public static final Path JDK = Path.of(System.getProperty("java.home"));
  public static final Path WORK = ROOT.resolve("it-tests/target/native");

  /** The simulator's exit code for a release of HIP that this machine cannot fetch. */
  private static final int UNAVAILABLE = 69;

  private static final Set<String> ONLY_PRINT =
      Set.of("summary", "findings", "memory", "diff", "replay", "help");

  private static final Map<String, Output> HIP_FOLDERS = new ConcurrentHashMap<>();
  private static final Set<Path> BUILT = new HashSet<>();
  private static final Map<Integer, Path> JDKS = new ConcurrentHashMap<>();

  private Build() {}

  /** Runs the {@code hiptrace} command. One that only reads and prints needs no JVM of its own. */
  public static Output hiptrace(Object... arguments) {
    String[] words = Stream.of(arguments).map(Object::toString).toArray(String[]::new);
    return words.length > 0 && ONLY_PRINT.contains(words[0])
        ? LoadedCommand.run(words)
        : hiptraceProcess(arguments);
  }

  /** Runs the {@code hiptrace} command through its script, as a user does. */
  public static Output hiptraceProcess(Object... arguments) {
    List<Object> command =
        new ArrayList<>(
            List.of("env", "JAVA_HOME=" + JDK, QUICK_START, DIST.resolve("bin/hiptrace")));
    command.addAll(List.of(arguments));
    return Output.of(command.toArray());
  }

  /** The line of a test program's source that holds a text. */
  public static int lineOf(Class<?> program, String text) {
    String file = program.getNestHost().getName().replace('.', '/') + ".java";
    Path source = ROOT.resolve("it-tests/src/test/java").resolve(file);
    try {
      List<String> lines =
          Files.readAllLines(
              Files.exists(source)
                  ? source
                  : ROOT.resolve("it-tests/src/java8/java").resolve(file));
      return IntStream.range(0, lines.size())
              .filter(i -> lines.get(i).contains(text))
              .findFirst()
              .orElseThrow()
          + 1;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The home of a JDK of release 8, 11, 17, 21 or 25, fetched if none is installed. */
  public static Path jdk(int release) {
    return JDKS.computeIfAbsent(
        release,
        key -> Path.of(Output.of(ROOT.resolve("scripts/jdk"), key).succeeded().stdout().strip()));
  }

  /** The folder of a release's {@code libamdhip64.so}. Ends the test if that cannot be had. */
  public static Path hipFolder(String version) {
    Output found =
        HIP_FOLDERS.computeIfAbsent(
            version,
            key -> Output.of("env", "HIP_VERSION=" + key, SIMULATE, "printenv", "HSASIM_HIP_LIB"));
    Needs.require(found.exitCode() != UNAVAILABLE, "HIP " + version + ", which cannot be had here");
    return Path.of(found.succeeded().stdout().strip());
  }

  /** Builds {@code agent/src/test/c/NAME.c} with the probe's sources, as a program. */
  public static synchronized Path probeTool(String name) {
    String target = "target/probe/" + name;
    Output.of("env", "JAVA_HOME=" + JDK, "make", "-s", "-C", ROOT.resolve("agent"), target)
        .succeeded();
    return ROOT.resolve("agent").resolve(target);
  }

  /** A code object with the kernels of {@code simulator/test/kernels.hip}. */
  public static synchronized Path kernels() {
    Path kernels = WORK.resolve("kernels.co");
    if (!BUILT.contains(kernels)) {
      Path tool = WORK.resolve("compile_kernels");
      Path sources = ROOT.resolve("simulator/test");
      compile(
          tool,
          sources.resolve("compile_kernels.c"),
          "-L" + hipFolder("6.0.2"),
          "-lamdhip64",
          "-lhiprtc");
      Output.of("env", "HIP_VERSION=6.3.3", SIMULATE, tool, sources.resolve("kernels.hip"), kernels)
          .succeeded();
      BUILT.add(kernels);
    }
    return kernels;
  }

  /** Builds {@code src/test/c/SOURCE.c} as {@code libNAME.so}, with more flags for the compiler. */
  public static synchronized Path library(String name, String source, String... flags) {
    Path library = WORK.resolve("lib" + name + ".so");
    if (!BUILT.contains(library)) {
      List<String> all =
          new ArrayList<>(
              List.of("-shared", "-fPIC", "-I" + JDK + "/include", "-I" + JDK + "/include/linux"));
      all.addAll(List.of(flags));
      compile(
          library,
          ROOT.resolve("it-tests/src/test/c/" + source + ".c"),
          all.toArray(new String[0]));
      BUILT.add(library);
    }
    return library;
  }

  private static void compile(Path output, Path source, String... flags) {
    Output.of("mkdir", "-p", WORK).succeeded();
    List<Object> command =
        new ArrayList<>(
            List.of("cc", "-O2", "-Wall", "-Wextra", "-Werror", "-pthread", "-o", output, source));
    command.addAll(List.of(flags));
    Output.of(command.toArray()).succeeded();
  }
}
