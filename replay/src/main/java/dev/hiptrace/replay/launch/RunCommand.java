package dev.hiptrace.replay.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.hiptrace.replay.terminal.Failure;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code hiptrace run}. */
@Command(
    name = "run",
    description = "Runs a command, and traces every JVM that it starts.",
    customSynopsis = "hiptrace run [--out DIR] [KEY=VALUE...] -- COMMAND...",
    modelTransformer = RunCommand.LeaveCommandAlone.class,
    footer = {
      "%nExamples:",
      "  hiptrace run -- java -jar app.jar",
      "  hiptrace run --out traces stacks=all -- mvn test"
    })
public final class RunCommand implements Callable<Integer> {
  private static final String VARIABLE = "JAVA_TOOL_OPTIONS";

  /** The agent writes its value into each trace, so that {@code --latest} knows a run's JVMs. */
  private static final String RUN_VARIABLE = "HIPTRACE_RUN";

  private static final int NOT_FOUND = 127;
  private static final int JAVA_8_VARIABLE_BYTES = 1024;

  /** The command's own flags are not ours, with or without the two dashes. */
  static final class LeaveCommandAlone implements IModelTransformer {
    @Override
    public CommandSpec transform(CommandSpec spec) {
      spec.parser().stopAtPositional(true);
      return spec;
    }
  }

  @Spec private @Nullable CommandSpec spec;
  @Mixin private AgentOptions options = new AgentOptions();

  @Parameters(paramLabel = "WORD", description = "The agent's options, and then the command.")
  private List<String> words = new ArrayList<>();

  @Override
  public Integer call() throws IOException {
    PrintWriter messages = requireNonNull(spec).commandLine().getErr();
    ProcessBuilder builder = new ProcessBuilder(takeOptions()).inheritIO();
    String flag = "-javaagent:" + AgentOptions.jar() + "=" + options.text();
    String flags =
        builder.environment().merge(VARIABLE, quoted(flag), (theirs, ours) -> theirs + " " + ours);
    if (flags.getBytes(UTF_8).length >= JAVA_8_VARIABLE_BYTES) {
      messages.printf(
          "hiptrace: %s comes to %d bytes or more, so a JVM of Java 8 will ignore all of it%n",
          VARIABLE, JAVA_8_VARIABLE_BYTES);
    }
    builder.environment().put(RUN_VARIABLE, UUID.randomUUID().toString());
    Set<Path> before = traces();
    Process process;
    try {
      process = builder.start();
    } catch (IOException e) {
      throw new Failure(NOT_FOUND, String.valueOf(e.getMessage()));
    }
    // On a signal, the traced JVMs need their time to finish the traces.
    Runtime.getRuntime().addShutdownHook(new Thread(() -> end(process)));
    int exitCode = process.onExit().join().exitValue();
    messages.println(
        before.containsAll(traces())
            ? "hiptrace: no JVM left a trace; 'hiptrace doctor' may tell why"
            : "hiptrace: to read the trace, run: hiptrace summary " + options.out());
    return exitCode;
  }

  /** Returns the command. */
  private List<String> takeOptions() {
    Deque<String> rest = new ArrayDeque<>(words);
    int dashes = words.indexOf("--");
    while (!rest.isEmpty() && rest.getFirst().matches("(?s)(--)?[\\w-]+=.*|-o|--out")) {
      String word = rest.removeFirst();
      boolean takesNext = !word.contains("=") && dashes > 0;
      options.add(takesNext ? "out=" + rest.removeFirst() : word.replaceFirst("^--", ""));
    }
    if ("--".equals(rest.peekFirst())) {
      rest.removeFirst();
    }
    if (rest.isEmpty()) {
      throw new Failure(
          Failure.BAD_USAGE, "no command given; try: hiptrace run -- java -jar app.jar");
    }
    return List.copyOf(rest);
  }

  /** The JVM splits the variable at spaces outside quotes, and knows no escapes. */
  private static String quoted(String flag) {
    return flag.matches("[^\\s'\"]*") ? flag : "'" + flag.replace("'", "'\"'\"'") + "'";
  }

  private Set<Path> traces() throws IOException {
    if (!Files.isDirectory(options.out())) {
      return Set.of();
    }
    try (Stream<Path> entries = Files.list(options.out())) {
      return entries.collect(toSet());
    }
  }

  private static void end(Process process) {
    process.destroy();
    process.onExit().join();
  }
}
