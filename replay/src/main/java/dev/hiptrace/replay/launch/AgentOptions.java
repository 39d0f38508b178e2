package dev.hiptrace.replay.launch;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.hiptrace.replay.terminal.Failure;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The agent's jar and options, as {@code run} and {@code attach} pass them on. */
final class AgentOptions {
  private static final Pattern OUT = Pattern.compile("(?i)\\s*out\\s*=\\s*(.*?)\\s*");

  @Option(
      names = {"-o", "--out"},
      paramLabel = "DIR",
      description = "The folder for traces; hiptrace-out by default.")
  private @Nullable Path out;

  private final List<String> others = new ArrayList<>();

  /** Takes {@code key=value}, or several with commas between. The agent checks them. */
  void add(String options) {
    for (String option : options.split(",", -1)) {
      Matcher named = OUT.matcher(option);
      if (!named.matches()) {
        others.add(option);
      } else if (out == null) {
        out = Path.of(named.group(1));
      } else {
        throw new Failure(Failure.BAD_USAGE, "the folder for traces is given twice");
      }
    }
  }

  boolean isEmpty() {
    return out == null && others.isEmpty();
  }

  /** Absolute, since the traced JVM may work in another folder. */
  Path out() {
    return requireNonNullElse(out, Path.of("hiptrace-out")).toAbsolutePath().normalize();
  }

  String text() {
    if (out().toString().contains(",")) {
      throw new Failure(
          Failure.BAD_USAGE,
          "an agent's option cannot hold a comma, as " + out() + " does; use --out");
    }
    return Stream.concat(others.stream(), Stream.of("out=" + out())).collect(joining(","));
  }

  static Path jar() {
    Path jar =
        Path.of(System.getProperty("hiptrace.home", ""), "lib", "hiptrace-agent.jar")
            .toAbsolutePath()
            .normalize();
    if (!Files.isRegularFile(jar)) {
      throw new Failure(Failure.OTHER, jar + " is missing; unpack the whole archive again");
    }
    return jar;
  }
}
