package dev.hiptrace.it.cuda;

import dev.hiptrace.it.harness.Build;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A way to run a program. The options are null where there is no agent. */
record Setup(String name, Path agent, String options) {
  /** Of the preset always-on. */
  static final int WINDOW_MS = 200;

  static final int PERIOD_MS = 10_000;

  private static final String ALWAYS_ON = "preset=always-on";
  private static final Pattern WITH_AGENT = Pattern.compile("([^=]+)=(?:([^=]+\\.jar)=?)?(.*)");

  /** Reads a known name, {@code NAME=OPTIONS}, {@code NAME=JAR} or {@code NAME=JAR=OPTIONS}. */
  static Setup parse(String text) {
    Matcher parts = WITH_AGENT.matcher(text);
    if (parts.matches()) {
      Path agent = parts.group(2) == null ? Build.AGENT : Path.of(parts.group(2)).toAbsolutePath();
      return new Setup(parts.group(1), agent, parts.group(3));
    }
    return switch (text) {
      case "untraced", "floor", "callbacks", "nsys", "profiler" -> new Setup(text, null, null);
      case "hiptrace" -> parse("hiptrace=");
      case "every-call" -> parse("every-call=api=*");
      case "always-on" -> parse("always-on=" + ALWAYS_ON);
      default -> throw new IllegalArgumentException("no set-up is named " + text);
    };
  }

  /** These, and those in CONTENDERS that trace as much of the time as the last of these. */
  static List<Setup> withOthers(String... names) {
    List<Setup> named = Stream.of(names).map(Setup::parse).toList();
    Stream<Setup> others =
        Stream.of(System.getenv().getOrDefault("CONTENDERS", "").split("\\s+", -1))
            .filter(text -> !text.isEmpty())
            .map(Setup::parse)
            .filter(other -> other.isAlwaysOn() == named.getLast().isAlwaysOn());
    return Stream.concat(named.stream(), others).distinct().toList();
  }

  boolean isTraced() {
    return options != null;
  }

  boolean isAlwaysOn() {
    return isTraced() && options.contains(ALWAYS_ON);
  }

  Setup withEveryCall() {
    return !isTraced() || options.contains("api=")
        ? this
        : new Setup(name, agent, options.isEmpty() ? "api=*" : options + ",api=*");
  }

  ProcessBuilder java(Path folder, Class<?> main) {
    ProcessBuilder builder = GpuHost.java(folder, null, main);
    List<String> command = builder.command();
    if (isTraced()) {
      command.add(1, "-javaagent:" + agent + "=" + options);
    }
    switch (name) {
      case "floor" -> command.add("0");
      case "callbacks" -> command.add("1");
      case "nsys" ->
          command.addAll(
              0,
              List.of(
                  System.getenv("NSYS"),
                  "profile",
                  "-t",
                  "cuda,nvtx",
                  "-s",
                  "none",
                  "--cpuctxsw=none"));
      default -> {}
    }
    return builder;
  }

  /** In a program that has an argument, starts CUPTI's floor: with empty callbacks if it is 1. */
  static void startFloor(String[] arguments) {
    if (arguments.length > 0) {
      long cupti = Native.text(System.getenv("CUPTI"));
      Native.require(
          Native.named("FLOOR").call("floor_start", cupti, Long.parseLong(arguments[0]), 0));
    }
  }
}
