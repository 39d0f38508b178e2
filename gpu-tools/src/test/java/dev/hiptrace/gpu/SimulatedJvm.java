package dev.hiptrace.gpu;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Starts a real JVM on AMD's HIP runtime and the simulator. */
public final class SimulatedJvm {
  private final Map<String, String> environment = new HashMap<>(Map.of("GPU_RUNTIME", "hip"));
  private final List<String> options = new ArrayList<>();
  private String classPath = System.getProperty("java.class.path");

  public record Outcome(int exitCode, String out, String err) {
    public String succeeded() {
      assertThat(err).doesNotContain("hsasim:", "Exception");
      assertThat(exitCode).as(err).isZero();
      return out;
    }

    public void failed(int expectedCode, String... words) {
      assertThat(exitCode).as(err).isEqualTo(expectedCode);
      assertThat(out).isEmpty();
      assertThat(err).hasLineCount(1).contains(words);
    }
  }

  public SimulatedJvm with(String variable, Object value) {
    environment.put(variable, value.toString());
    return this;
  }

  public SimulatedJvm option(String option) {
    options.add(option);
    return this;
  }

  /** Leaves on the class path only the jars or folders that hold these classes. */
  public SimulatedJvm only(Class<?>... classes) {
    classPath = Stream.of(classes).map(SimulatedJvm::location).collect(joining(":"));
    return this;
  }

  public Outcome run(Class<?> main, String... arguments) throws Exception {
    // Fetching HIP and building the simulator print on stderr, so they get a run of their own.
    assertThat(start(List.of("true")).succeeded()).isEmpty();
    List<String> command = new ArrayList<>();
    command.add(System.getProperty("java.home") + "/bin/java");
    command.addAll(List.of("--enable-native-access=ALL-UNNAMED", "-XX:TieredStopAtLevel=1"));
    command.addAll(options);
    command.addAll(List.of("-cp", classPath, main.getName()));
    command.addAll(List.of(arguments));
    return start(command);
  }

  private Outcome start(List<String> command) throws Exception {
    Path out = Files.createTempFile(Path.of("target"), "out", ".txt");
    Path err = Files.createTempFile(Path.of("target"), "err", ".txt");
    ProcessBuilder builder = new ProcessBuilder("../simulator/simulate");
    builder.command().addAll(command);
    builder.environment().remove("JAVA_TOOL_OPTIONS");
    builder.environment().remove("GPU_CODE_CACHE");
    builder.environment().putAll(environment);
    Process process = builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
    try {
      assertThat(process.waitFor(10, TimeUnit.MINUTES)).as("%s ends", command).isTrue();
      return new Outcome(process.exitValue(), Files.readString(out), Files.readString(err));
    } finally {
      process.destroyForcibly();
      Files.delete(out);
      Files.delete(err);
    }
  }

  private static String location(Class<?> type) {
    return Path.of(URI.create(type.getProtectionDomain().getCodeSource().getLocation().toString()))
        .toString();
  }
}
